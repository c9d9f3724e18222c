import type { Feature } from "../../core/feature.ts";
import { makingFormat } from "./create.ts";
import { makingVerbs } from "./verbs.ts";

export const create: Feature = {
  name: "create",
  format: makingFormat,
  verbs: () => makingVerbs,
};
