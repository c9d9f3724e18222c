import type { Persona } from "../../cast/cast.ts";
import { voiceSteps } from "../../chat/voices.ts";
import { cutOffOf } from "../../core/format/cues.ts";
import { type Format, undone } from "../../core/format/format.ts";
import { notice } from "../../core/log/entry.ts";
import { isSaid, type Room } from "../../core/log/room.ts";
import { announce, type Step } from "../../core/steps/step.ts";
import { describeWork } from "./instruction.ts";
import { t } from "./lines.ts";
import { finishButton } from "./menu.ts";
import { type AgentParts, moveStep } from "./moves.ts";
import { nextTurn } from "./next-turn.ts";
import { withAgentCalls } from "./party-call.ts";
import { agentOf, isMidSkill, NEWEST_TURN, type AgentTurn } from "./turn.ts";
import { receiveGuests, visitSteps } from "./visit.ts";

/** One persona, called by name: it answers, shows its menu, or guides people through a skill to a document. */
export function agentFormat(parts: AgentParts): Format {
  return {
    needsModel: true,
    takesAgentCalls: true,
    joinsConversation: (room, steps) => withAgentCalls(parts, room, steps),
    receiveGuests,
    next: (room) => visitSteps(room) ?? agentSteps(parts, room),
    describe: describeWork,
    formatReport: (room) =>
      isMidSkill(room) && !room.setup.unattended
        ? { data: {}, sections: [], caveats: [t("unwritten")] }
        : undefined,
    runStatus: (room) => (room.talk.some(isSaid) && !isMidSkill(room) ? undefined : "failed"),
  };
}

function agentSteps(parts: AgentParts, room: Room): Step[] {
  const agent = agentOf(room);
  if (!agent) return [];
  const last = NEWEST_TURN.read(room);
  const unspoken = last && last.upTo >= cutOffOf(room) ? stepsOf(parts, room, agent, last) : [];
  if (unspoken.length > 0) return unspoken;

  const turn = nextTurn(room, agent);
  if (turn) return [announce(`agent/after:${last?.upTo ?? 0}`, NEWEST_TURN.entry(turn))];
  return last && isMidSkill(room) && !room.setup.unattended ? [pauseStep(parts, room, agent, last)] : [];
}

/** Guests speak first, so that the agent can go on with what they said. */
function stepsOf(parts: AgentParts, room: Room, agent: Persona, turn: AgentTurn): Step[] {
  const round = { upTo: turn.upTo, kind: "addressed", mode: "subagent", speakers: turn.guests } as const;
  const guests = undone(room, voiceSteps(room, round));
  return guests.length > 0 || !turn.move ? guests : undone(room, [moveStep(parts, room, agent, turn)]);
}

/** An ended room hears only calls by name, so people are told how to carry on before an idle one ends. */
function pauseStep({ idleMs }: AgentParts, room: Room, { name }: Persona, last: AgentTurn): Step {
  const text = t("paused", { name });
  return {
    ...announce(`agent/paused:${last.upTo}`, notice(text, { buttons: [finishButton()] })),
    at: room.activeAt + idleMs,
  };
}
