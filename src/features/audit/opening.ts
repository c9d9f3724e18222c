import { statSync } from "node:fs";
import { isCalled } from "../../base/names.ts";
import { Problem } from "../../base/problem.ts";
import { stacked } from "../../base/wording.ts";
import { BLANK_PARTY, distinct, labelOf, type Party, type Persona } from "../../cast/cast.ts";
import type { Invitation } from "../../core/commands/invitation.ts";
import { invitationOf } from "../../core/commands/open.ts";
import type { Needs, VerbRequest, VerbResponse } from "../../core/commands/verb.ts";
import { agentsFor, repositoryFor, requireAgentUser, transportsFor } from "./access.ts";
import { t } from "./lines.ts";
import {
  auditorsOf,
  isOutside,
  itemsOf,
  memberFor,
  PATH_FLAGS,
  type RulesWithRoles,
  rulesOf,
  usualCast,
} from "./rules.ts";
import type { AuditSettings, Repository } from "./settings.ts";

/** Refuses whatever cannot work before a room opens, so that nothing is posted or spent. */
export async function openAudit(
  words: string,
  request: VerbRequest,
  services: Needs<"formats" | "models">,
  settings: AuditSettings,
): Promise<VerbResponse> {
  const { place, author, platform } = request;
  const invitation = invitationOf({ words, format: "audit" }, request, services);
  const { flags, party, personas } = invitation;
  refuseMisuse(invitation, request);
  const rules = rulesOf(flags);
  const repository = repositoryFor(settings, place, flags);
  if (repository && !statSync(repository.path, { throwIfNoEntry: false })?.isDirectory())
    throw new Problem(
      t("repository.missing", {
        repository: repository.name,
        setting: flags.cwd ? "--cwd" : "PARTY_AUDIT_REPOS",
      }),
    );

  const invited = [...(party?.members ?? []), ...personas];
  if (invited.length > 0 && flags.agents) throw new Problem(t("seatsTwice"));
  const named = invited.length > 0 ? invited : await seatsCalled(flags, rules, request, settings);
  const cast = distinct(named);
  // Only for its refusal of too few or too many seats.
  auditorsOf(cast, rules);
  if (flags.roles && rules.roles.length > cast.length)
    throw new Problem(t("tooManyRoles", { seats: cast.length }));
  if (services.models.offline && !cast.every(isOutside)) throw new Problem(t("needsModel"));

  const options = {
    by: author.id,
    ...(repository && !platform.inShell && { repo: repository.name }),
    ...(cast.some(isOutside) && { outside: "true" }),
  };
  const panel: Party = { ...BLANK_PARTY, id: "audit", name: t("name"), members: cast, mode: "subagent" };
  return {
    open: { words, format: "audit", party: panel, options, opener: openerOf(cast, repository) },
  };
}

function refuseMisuse({ flags, topic }: Invitation, { uploads, platform }: VerbRequest): void {
  const barred = PATH_FLAGS.find((flag) => flag in flags);
  if (barred && !platform.inShell) throw new Problem(t("shellOnly", { flag: barred }));
  if (!topic && uploads.length === 0 && (platform.unattended ?? flags["non-interactive"]))
    throw new Problem(t("noTopic"));
  if (flags.cwd && flags.repo) throw new Problem(t("cwdAndRepo"));
}

function openerOf(cast: Persona[], repository: Repository | undefined): string {
  const outside = cast.filter(isOutside).map(({ name }) => name);
  return stacked(
    t("opener.cast", { names: cast.map(labelOf) }),
    repository ? t("opener.repository", { repository: repository.name }) : t("opener.noRepository"),
    outside.length > 0 && t("opener.outside", { count: outside.length, names: outside }),
  );
}

async function seatsCalled(
  flags: Record<string, string>,
  rules: RulesWithRoles,
  request: VerbRequest,
  settings: AuditSettings,
): Promise<Persona[]> {
  const { catalog, place, author } = request;
  const agents = flags.agents || flags.registry ? await agentsFor(settings, place, flags) : [];
  return (flags.agents ? itemsOf(flags.agents) : usualCast(rules)).map((name) => {
    const agent =
      flags.agents && agents.find((known) => isCalled({ code: known.id, name: known.name }, name));
    if (agent) {
      requireAgentUser(settings, place, author.id);
      transportsFor(agent, settings, rules);
      return memberFor(agent);
    }
    const persona = catalog.findPersona(name);
    if (persona) return persona;
    throw new Problem(t("unknownSeat", { name, agents: agents.map(({ id }) => id) }));
  });
}
