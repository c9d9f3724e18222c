import { BLANK_PARTY, type Catalog, type Party } from "../../cast/cast.ts";
import { t } from "./lines.ts";

export const RETRO = "retro";
export const FACILITATOR = "facilitator";

/** One to run it, one to look for causes, and one to say what nobody did. */
const MEMBERS = [FACILITATOR, "bmad-agent-analyst", "consensus-challenger"];

/** Who comes to a retro that names no cast. A party with the id `retro` takes their place. */
export const retroParty = (catalog: Catalog): Party =>
  catalog.findParty(RETRO) ?? {
    ...BLANK_PARTY,
    id: RETRO,
    name: t("name"),
    scene: "A team's blameless retrospective. The people do the work; the personas help them look closer.",
    members: MEMBERS.flatMap((code) => catalog.findPersona(code) ?? []),
    memory: true,
    mode: "subagent",
    format: RETRO,
  };
