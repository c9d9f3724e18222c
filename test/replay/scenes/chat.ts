import type { Scene } from "../scene.ts";

export const chat: Scene = {
  opens:
    "--mode session We sell rota software to dental clinics. 38% of trials never add a second staff member, and almost none of those pay. We have two engineers for three weeks. A setup wizard, or importing their existing spreadsheet?",
  moves: [
    {
      who: "Lee",
      says: "I did support last month. Eleven of the fourteen clinics I called had the rota in Excel, and no two sheets looked alike. Several asked if we could just type it in for them.",
    },
    { who: "Lee", says: "@Winston honestly, how bad is parsing those sheets in three weeks?" },
    {
      who: "Sam",
      says: "OK, decided: no wizard and no parser yet. We add an upload button and type the rotas in by hand for the next 20 trials. Lee, can you own the upload button, by Friday?",
    },
    { who: "Lee", says: "Yes, I'll ship the upload button by Friday." },
  ],
};
