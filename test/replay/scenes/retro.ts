import type { Scene } from "../scene.ts";

export const retro: Scene = {
  opens: "retro sprint 18, the checkout redesign",
  moves: [
    { who: "Sam", says: "Went well: the feature flag let us turn the new checkout off in two minutes" },
    { who: "Lee", says: "Staging was broken from Tuesday to Thursday, so I tested on my laptop" },
    { who: "Morgan", says: "Pull requests sat for two or three days waiting for a review" },
    { who: "Lee", says: "Pairing with design on the address form saved a lot of back and forth" },
    { who: "Sam", says: "The VAT bug reached customers because staging has no EU test accounts" },
    { who: "Morgan", says: "My 1,400-line PR got a thumbs up in five minutes, after three days of waiting" },
    {
      who: "Lee",
      presses: "Anonymous note",
      types: "We all knew the date was unrealistic and nobody said so in planning",
    },
    { who: "Sam", presses: "Close writing" },
    { who: "Sam", says: "@Party vote 1 2" },
    { who: "Lee", says: "@Party vote 1" },
    { who: "Morgan", says: "@Party vote 1 2" },
    { who: "Sam", presses: "Close voting" },
    {
      who: "Morgan",
      says: "Nobody owns staging. Whoever notices it is broken assumes someone else is on it.",
    },
    { who: "Sam", presses: "Propose actions" },
    { who: "Lee", presses: "I'll take 1", types: "in 2 weeks" },
  ],
};
