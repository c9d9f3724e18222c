import { statSync } from "node:fs";
import { foldName } from "../../base/names.ts";
import { Problem } from "../../base/problem.ts";
import { listOf } from "../../base/wording.ts";
import { BLANK, distinct, labelOf, type Party, type Persona } from "../../cast/cast.ts";
import { START } from "../../formats/audit/brief.ts";
import {
  agentsFor,
  type AuditSettings,
  isTerminal,
  repositoryFor,
  requireAgentUser,
  transportsFor,
} from "../../formats/audit/permits.ts";
import { type Audit, auditIn } from "../../formats/audit/progress.ts";
import {
  auditorsOf,
  isOutside,
  itemsOf,
  memberFor,
  type Rules,
  rulesOf,
  STEERING,
  usualCast,
} from "../../formats/audit/rules.ts";
import { type NewEntry, notice } from "../../log/entry.ts";
import { echo } from "../echo.ts";
import { argumentOf } from "../grammar.ts";
import { invitationOf } from "../open.ts";
import {
  heardFrom,
  type Request,
  requireModerator,
  type Response,
  roomOf,
  type Services,
  signal,
  type Verb,
} from "../verb.ts";

const OPERATORS_FLAGS = ["cwd", "registry", "brief"];

export function auditVerbs(settings: AuditSettings): Verb[] {
  const inAudit: Verb["fits"] = (_, { room }) => room?.setup.format === "audit";

  /** The audit here, once it is known that this person may move it on. */
  async function auditFor(request: Request, services: Services): Promise<Audit | undefined> {
    const room = roomOf(request);
    const { options } = room.setup;
    if (options.outside) requireAgentUser(settings, room.place, request.author.id);
    if (request.author.id !== (options.by ?? room.opened.by.id))
      await requireModerator(request, services, "steer someone else's audit");
    return auditIn(room);
  }

  return [
    {
      names: ["audit"],
      takes: "[--repo NAME] TARGET",
      about: "auditors read a feature, diff or spec, and argue it out",
      fits: (rest) => !/^(logs?|logging|trails?|is|was|went)\b/i.test(rest),
      run: (rest, request, services) => open(rest, request, services, settings),
    },
    {
      names: ["steer"],
      takes: "[TEXT]",
      about: "in an audit, give direction and have another round",
      fits: inAudit,
      speaks: true,
      async run(rest, request, services) {
        const audit = await auditFor(request, services);
        const steering = STEERING.find((word) => word === argumentOf(rest).toLowerCase());
        if (!audit && !roomOf(request).results.has(START))
          return {
            entries:
              steering || !rest
                ? [signal("start", request.author, steering ?? "auto")]
                : steeringWords(rest, request),
          };
        if (!audit || audit.facts.stop === "too-few")
          throw new Problem("This audit cannot go on. Start another with `audit`.");
        if (steering) throw new Problem("The audit has already started.");
        if (!audit.restingSince && (!rest || audit.facts.stop))
          throw new Problem("The audit is still at work. Steer it when the host has spoken.");
        return { entries: [...steeringWords(rest, request), signal("steer", request.author)] };
      },
    },
    {
      names: ["conclude"],
      about: "in an audit that waits, get the result as it stands",
      fits: (rest, context) => rest === "" && inAudit(rest, context),
      speaks: true,
      async run(_, request, services) {
        if (!(await auditFor(request, services))?.waiting)
          throw new Problem("The audit is not waiting, so there is nothing to conclude.");
        return { entries: [signal("conclude", request.author)] };
      },
    },
    {
      names: ["veto"],
      about: "after an audit, a revised synthesis and a second veto round",
      fits: (rest, context) => rest === "" && inAudit(rest, context),
      speaks: true,
      async run(_, request, services) {
        const audit = await auditFor(request, services);
        if (!audit?.restingSince || !audit.mayVetoAgain)
          throw new Problem(
            "A veto round can be asked for once the result is posted, and there are two at most.",
          );
        return { entries: [signal("veto", request.author)] };
      },
    },
  ];
}

function steeringWords(text: string, request: Request): NewEntry[] {
  if (!text) return [];
  const shown = request.message || request.platform.unattended ? [] : [notice(echo(request.author, text))];
  return [...shown, heardFrom(request, text, "group")];
}

/** Refuses whatever cannot work before a room opens, so that nothing is posted or spent. */
async function open(
  words: string,
  request: Request,
  services: Services,
  settings: AuditSettings,
): Promise<Response> {
  const { place, author, uploads, platform } = request;
  const { flags, party, personas, topic } = invitationOf({ words, format: "audit" }, request, services);
  const barred = OPERATORS_FLAGS.find((flag) => flag in flags);
  if (barred && !isTerminal(place))
    throw new Problem(
      `--${barred} works only in a terminal, since chat never supplies a path. Name a listed repository with --repo.`,
    );
  if (!topic && uploads.length === 0 && (platform.unattended ?? flags["non-interactive"]))
    throw new Problem("Say what to audit: a feature, a pull request link, or a spec or diff as a file.");
  if (flags.cwd && flags.repo) throw new Problem("Give --cwd or --repo, not both.");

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
  auditorsOf(cast, rules);
  if (flags.roles && rules.roles.length > cast.length)
    throw new Problem(
      `--roles names more roles than the ${cast.length} seats. Give one to each seat, in order.`,
    );
  if (services.seats.offline && !cast.every(isOutside))
    throw new Problem(
      "Personas need a model to audit. Set ANTHROPIC_API_KEY, or name only outside agents with --agents.",
    );

  const outside = cast.filter(isOutside).map(({ name }) => name);
  const opener = [
    `**Audit**: ${listOf(cast.map(labelOf))}. These are AI.`,
    repository
      ? `They read a throwaway copy of ${repository.name}, without its ignored files.`
      : "No repository is open to them here, so they read only what you send.",
    outside.length > 0 &&
      `${listOf(outside)} ${outside.length > 1 ? "are outside agents" : "is an outside agent"}, neither sandboxed nor metered by Partyline. Such an agent has all the rights of the account that Partyline runs under, and spends on a login of its own.`,
  ];
  const options = {
    by: author.id,
    ...(repository && !isTerminal(place) && { repo: repository.name }),
    ...(outside.length > 0 && { outside: "true" }),
  };
  const panel: Party = { ...BLANK, id: "audit", name: "Audit", members: cast, mode: "subagent" };
  return {
    open: { words, format: "audit", party: panel, options, opener: opener.filter(Boolean).join("\n") },
  };
}

async function seatsCalled(
  flags: Record<string, string>,
  rules: Rules,
  request: Request,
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
