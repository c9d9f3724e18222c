import type { Feature } from "../../core/feature.ts";
import { gitHubSettings } from "../../material/github-settings.ts";
import { GitHub } from "../../material/pull-request.ts";
import { auditFormat } from "./audit.ts";
import { checkAgents } from "./doctor.ts";
import { t } from "./lines.ts";
import { auditSettings } from "./settings.ts";
import { auditInShell } from "./shell.ts";
import { auditVerbs } from "./verbs.ts";

export const audit: Feature = {
  name: "audit",
  help: { title: () => t("helpTitle"), example: "audit the payment flow" },
  format: ({ environment, traitsAt }) =>
    auditFormat({
      settings: auditSettings(environment, traitsAt),
      gitHub: new GitHub(gitHubSettings(environment)),
    }),
  verbs: ({ environment, traitsAt }) => auditVerbs(auditSettings(environment, traitsAt)),
  settings: ["PARTY_AGENT_PEOPLE", "PARTY_AGENT_REGISTRY"],
  doctor: checkAgents,
  shell: auditInShell,
};
