import type { Feature } from "../../core/feature.ts";
import { retroActionVerbs } from "./action-verbs.ts";
import { retroFormat } from "./retro.ts";
import { retroVerbs } from "./verbs.ts";

export const retro: Feature = {
  name: "retro",
  format: ({ memory, catalogFor, lifetimes }) =>
    retroFormat({ memory, catalogFor, idleMs: lifetimes.idleMs }),
  verbs: () => [...retroVerbs, ...retroActionVerbs],
};
