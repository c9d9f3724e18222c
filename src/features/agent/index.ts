import type { Feature } from "../../core/feature.ts";
import { agentFormat } from "./agent.ts";
import { t } from "./lines.ts";
import { AGENT } from "./turn.ts";
import { skillVerbs } from "./verbs.ts";

export const agent: Feature = {
  name: AGENT,
  help: { title: () => t("helpTitle"), example: "skill brainstorm" },
  format: ({ environment, catalogFor, lifetimes }) =>
    agentFormat({ catalogFor, webSearch: environment.flag("PARTY_WEB_SEARCH"), idleMs: lifetimes.idleMs }),
  verbs: () => skillVerbs,
};
