import type { Feature } from "../../core/feature.ts";
import { draftingFormat } from "./create.ts";
import { draftingVerbs } from "./verbs.ts";

export const create: Feature = {
  name: "create",
  format: draftingFormat,
  verbs: () => draftingVerbs,
};
