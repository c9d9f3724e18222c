import type { Feature } from "../../core/feature.ts";
import { draftingFormat } from "./create.ts";
import { t } from "./lines.ts";
import { draftingVerbs } from "./verbs.ts";

export const create: Feature = {
  name: "create",
  help: { title: () => t("helpTitle"), example: "create three sceptical investors" },
  format: draftingFormat,
  verbs: () => draftingVerbs,
};
