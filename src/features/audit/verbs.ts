import { Problem } from "../../base/problem.ts";
import { echo } from "../../core/commands/echo.ts";
import { argumentOf } from "../../core/commands/grammar.ts";
import {
  inFormat,
  heardFrom,
  type VerbRequest,
  requireModerator,
  roomOf,
  type Needs,
  type Verb,
} from "../../core/commands/verb.ts";
import { type NewEntry, notice } from "../../core/log/entry.ts";
import { REPEAT } from "../../core/log/signals.ts";
import { requireAgentUser } from "./access.ts";
import { t } from "./lines.ts";
import { openAudit } from "./opening.ts";
import { type Audit, auditIn } from "./progress.ts";
import { RESEAT, resultsSinceDropping } from "./reseat.ts";
import { STEERING } from "./rules.ts";
import type { AuditSettings } from "./settings.ts";
import { CONCLUDE, hasOutsideAgents, PLAN, requesterOf, START, STEER, VETO } from "./stored.ts";

export function auditVerbs(settings: AuditSettings): Verb<"access" | "formats" | "models">[] {
  const inAudit: Verb["fits"] = (_, { room }) => room?.setup.format === "audit";

  /** The audit here, once it is known that this person may move it on. */
  async function auditFor(request: VerbRequest, services: Needs<"access">): Promise<Audit | undefined> {
    const room = roomOf(request);
    if (hasOutsideAgents(room)) requireAgentUser(settings, room.place, request.author.id);
    if (request.author.id !== (requesterOf(room) ?? room.opened.by.id))
      await requireModerator(request, services, t("steerOthers"));
    return auditIn(room);
  }

  return [
    {
      names: ["audit"],
      opens: true,
      takes: () => t("help.audit.takes"),
      about: () => t("help.audit"),
      fits: () => true,
      run: (rest, request, services) => openAudit(rest, request, services, settings),
    },
    {
      names: ["steer"],
      isOffered: inFormat("audit"),
      takes: () => t("help.steer.takes"),
      about: () => t("help.steer"),
      fits: inAudit,
      speaks: true,
      async run(rest, request, services) {
        const audit = await auditFor(request, services);
        const steering = STEERING.find((word) => word === argumentOf(rest).toLowerCase());
        if (!audit && !PLAN.logged(roomOf(request)))
          return {
            entries:
              steering || !rest
                ? [START.entry(request.author, steering ?? "auto")]
                : steeringWords(rest, request),
          };
        if (!audit || audit.state.stop === "too-few") throw new Problem(t("cannotGoOn"));
        if (steering) throw new Problem(t("alreadyStarted"));
        if (!audit.idleSince && (!rest || audit.state.stop)) throw new Problem(t("stillAtWork"));
        return { entries: [...steeringWords(rest, request), STEER.entry(request.author)] };
      },
    },
    {
      names: [RESEAT],
      fits: (rest, context) => rest === "" && inAudit(rest, context),
      speaks: true,
      async run(_, request, services) {
        const audit = await auditFor(request, services);
        if (!audit?.idleSince || audit.state.stop !== "too-few") return {};
        return {
          entries: [REPEAT.entry(request.author, resultsSinceDropping(roomOf(request), audit.state))],
        };
      },
    },
    {
      names: ["conclude"],
      isOffered: inFormat("audit"),
      about: () => t("help.conclude"),
      fits: (rest, context) => rest === "" && inAudit(rest, context),
      speaks: true,
      async run(_, request, services) {
        if (!(await auditFor(request, services))?.waiting) throw new Problem(t("notWaiting"));
        return { entries: [CONCLUDE.entry(request.author)] };
      },
    },
    {
      names: ["veto"],
      isOffered: inFormat("audit"),
      about: () => t("help.veto"),
      fits: (rest, context) => rest === "" && inAudit(rest, context),
      speaks: true,
      async run(_, request, services) {
        const audit = await auditFor(request, services);
        if (!audit?.idleSince || !audit.mayVetoAgain) throw new Problem(t("noVetoNow"));
        return { entries: [VETO.entry(request.author)] };
      },
    },
  ];
}

function steeringWords(text: string, request: VerbRequest): NewEntry[] {
  if (!text) return [];
  const shown = request.message || request.platform.unattended ? [] : [notice(echo(request.author, text))];
  return [...shown, heardFrom(request, text, "group")];
}
