import type { Feature } from "../../core/feature.ts";
import { takeAction } from "./action-verbs.ts";
import { t } from "./lines.ts";
import { RETRO, retroParty } from "./party.ts";
import { retroFormat } from "./retro.ts";
import { retroVerbs } from "./verbs.ts";

export const retro: Feature = {
  name: RETRO,
  help: { title: () => t("helpTitle"), example: "retro sprint 42" },
  format: retroFormat,
  shortcut: { command: RETRO, name: "Run a retro", label: () => t("shortcut"), threadTitle: () => t("name") },
  party: retroParty,
  verbs: () => [...retroVerbs, takeAction],
};
