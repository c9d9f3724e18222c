import type { Feature } from "../../core/feature.ts";
import { takeAction } from "./action-verbs.ts";
import { t } from "./lines.ts";
import { noteVerbs } from "./note-verbs.ts";
import { RETRO, retroParty } from "./party.ts";
import { retroFormat } from "./retro.ts";
import { retroVerbs } from "./verbs.ts";
import { voteVerbs } from "./vote-verbs.ts";

export const retro: Feature = {
  name: RETRO,
  help: { title: () => t("helpTitle"), example: "retro sprint 42" },
  format: retroFormat,
  shortcut: { command: RETRO, name: "Run a retro", label: () => t("shortcut"), threadTitle: () => t("name") },
  party: retroParty,
  verbs: () => [...retroVerbs, ...noteVerbs, ...voteVerbs, takeAction],
};
