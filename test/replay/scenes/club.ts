import type { Scene } from "../scene.ts";

export const club: Scene = {
  opens:
    "anti-consensus-club We agreed in ten minutes this morning to rewrite our Rails billing service in Go next quarter. The monthly invoice run takes six hours, and everyone hates the code. Three of our five engineers, feature freeze on billing, cut over on 1 April. Nobody objected. Sanity check?",
  rebutters: ["Splinter", "Wildcard"],
  moves: [
    { who: "Lee", says: "I think you're all wrong. The whole team agrees on this, it's the right call." },
    {
      who: "Sam",
      says: "One fact: nobody has profiled the run. It calls the tax API once for each of 41,000 invoices, one after another.",
    },
  ],
};
