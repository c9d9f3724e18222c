import type { Scene } from "../scene.ts";

export const agent: Scene = {
  opens: "@Mary let's brainstorm",
  moves: [
    {
      who: "Sam",
      says: "We run a tool library with 600 members. A quarter of loans come back late, so the next person's booking falls through. We don't want fines: they drove away the people we exist for.",
    },
    {
      who: "Sam",
      says: "Mostly the job took longer than they thought, and we only open on Wednesdays and Saturdays. I wondered about handing a tool straight to the next borrower, or a drop box.",
    },
    {
      who: "Lee",
      says: "I like showing them who is waiting for it. A drop box is out, the landlord said no. We have about £300 and volunteers only.",
    },
    { who: "Sam", says: "@Party finish" },
  ],
};
