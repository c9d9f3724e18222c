import { Problem } from "../../base/problem.ts";
import { echo } from "../../core/commands/echo.ts";
import { argumentOf } from "../../core/commands/grammar.ts";
import {
  heardFrom,
  type VerbRequest,
  requireModerator,
  roomOf,
  type Services,
  signal,
  type Verb,
} from "../../core/commands/verb.ts";
import { type NewEntry, notice } from "../../core/log/entry.ts";
import { START } from "./brief.ts";
import { openAudit } from "./opening.ts";
import { type AuditSettings, requireAgentUser } from "./permits.ts";
import { type Audit, auditIn } from "./progress.ts";
import { STEERING } from "./rules.ts";

/** "audit logs are too noisy" */
const A_TOPIC = /^(logs?|logging|trails?|is|was|went)\b/i;

export function auditVerbs(settings: AuditSettings): Verb[] {
  const inAudit: Verb["fits"] = (_, { room }) => room?.setup.format === "audit";

  /** The audit here, once it is known that this person may move it on. */
  async function auditFor(request: VerbRequest, services: Services): Promise<Audit | undefined> {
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
      fits: (rest) => !A_TOPIC.test(rest),
      run: (rest, request, services) => openAudit(rest, request, services, settings),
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

function steeringWords(text: string, request: VerbRequest): NewEntry[] {
  if (!text) return [];
  const shown = request.message || request.platform.unattended ? [] : [notice(echo(request.author, text))];
  return [...shown, heardFrom(request, text, "group")];
}
