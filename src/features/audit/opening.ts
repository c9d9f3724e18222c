import { statSync } from "node:fs";
import { foldName } from "../../base/names.ts";
import { Problem } from "../../base/problem.ts";
import { listOf } from "../../base/wording.ts";
import { BLANK_PARTY, distinct, labelOf, type Party, type Persona } from "../../cast/cast.ts";
import type { Invitation } from "../../core/commands/invitation.ts";
import { invitationOf } from "../../core/commands/open.ts";
import type { Services, VerbRequest, VerbResponse } from "../../core/commands/verb.ts";
import {
  agentsFor,
  type AuditSettings,
  isTerminal,
  type Repository,
  repositoryFor,
  requireAgentUser,
  transportsFor,
} from "./permits.ts";
import { auditorsOf, isOutside, itemsOf, memberFor, type Rules, rulesOf, usualCast } from "./rules.ts";

const OPERATORS_FLAGS = ["cwd", "registry", "brief"];

/** Refuses whatever cannot work before a room opens, so that nothing is posted or spent. */
export async function openAudit(
  words: string,
  request: VerbRequest,
  services: Services,
  settings: AuditSettings,
): Promise<VerbResponse> {
  const { place, author } = request;
  const invitation = invitationOf({ words, format: "audit" }, request, services);
  const { flags, party, personas } = invitation;
  refuseMisuse(invitation, request);
  const rules = rulesOf(flags);
  const repository = repositoryFor(settings, place, flags);
  if (repository && !statSync(repository.path, { throwIfNoEntry: false })?.isDirectory())
    throw new Problem(
      `The folder of ${repository.name} is not there. Check ${flags.cwd ? "--cwd" : "PARTY_AUDIT_REPOS"}.`,
    );

  const invited = [...(party?.members ?? []), ...personas];
  if (invited.length > 0 && flags.agents)
    throw new Problem("Name the seats with --agents or as a cast, not both.");
  const named = invited.length > 0 ? invited : await seatsCalled(flags, rules, request, settings);
  const cast = distinct(named);
  // Only for its refusal of too few or too many seats.
  auditorsOf(cast, rules);
  if (flags.roles && rules.roles.length > cast.length)
    throw new Problem(
      `--roles names more roles than the ${cast.length} seats. Give one to each seat, in order.`,
    );
  if (services.models.offline && !cast.every(isOutside))
    throw new Problem(
      "Personas need a model to audit. Set ANTHROPIC_API_KEY, or name only outside agents with --agents.",
    );

  const options = {
    by: author.id,
    ...(repository && !isTerminal(place) && { repo: repository.name }),
    ...(cast.some(isOutside) && { outside: "true" }),
  };
  const panel: Party = { ...BLANK_PARTY, id: "audit", name: "Audit", members: cast, mode: "subagent" };
  return {
    open: { words, format: "audit", party: panel, options, opener: openerOf(cast, repository) },
  };
}

function refuseMisuse({ flags, topic }: Invitation, { place, uploads, platform }: VerbRequest): void {
  const barred = OPERATORS_FLAGS.find((flag) => flag in flags);
  if (barred && !isTerminal(place))
    throw new Problem(
      `--${barred} works only in a terminal, since chat never supplies a path. Name a listed repository with --repo.`,
    );
  if (!topic && uploads.length === 0 && (platform.unattended ?? flags["non-interactive"]))
    throw new Problem("Say what to audit: a feature, a pull request link, or a spec or diff as a file.");
  if (flags.cwd && flags.repo) throw new Problem("Give --cwd or --repo, not both.");
}

function openerOf(cast: Persona[], repository: Repository | undefined): string {
  const outside = cast.filter(isOutside).map(({ name }) => name);
  return [
    `**Audit**: ${listOf(cast.map(labelOf))}. These are AI.`,
    repository
      ? `They read a throwaway copy of ${repository.name}, without its ignored files.`
      : "No repository is open to them here, so they read only what you send.",
    outside.length > 0 &&
      `${listOf(outside)} ${outside.length > 1 ? "are outside agents" : "is an outside agent"}, neither sandboxed nor metered by Partyline. Such an agent has all the rights of the account that Partyline runs under, and spends on a login of its own.`,
  ]
    .filter(Boolean)
    .join("\n");
}

async function seatsCalled(
  flags: Record<string, string>,
  rules: Rules,
  request: VerbRequest,
  settings: AuditSettings,
): Promise<Persona[]> {
  const { catalog, place, author } = request;
  const agents = flags.agents || flags.registry ? await agentsFor(settings, place, flags) : [];
  return (flags.agents ? itemsOf(flags.agents) : usualCast(rules)).map((name) => {
    const agent =
      flags.agents && agents.find((known) => [known.id, known.name].map(foldName).includes(foldName(name)));
    if (agent) {
      requireAgentUser(settings, place, author.id);
      transportsFor(agent, settings, rules);
      return memberFor(agent);
    }
    const persona = catalog.findPersona(name);
    if (persona) return persona;
    throw new Problem(
      `--agents knows no "${name}". It takes personas, and the outside agents ${listOf(agents.map(({ id }) => id))}.`,
    );
  });
}
