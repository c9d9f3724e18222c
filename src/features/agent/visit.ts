import { chatSteps } from "../../chat/chat.ts";
import { undone } from "../../core/format/format.ts";
import type { NewEntry, Setup } from "../../core/log/entry.ts";
import { type Room, valueOf } from "../../core/log/room.ts";
import { announce, type Step } from "../../core/steps/step.ts";
import { nextTurn } from "./next-turn.ts";
import { agentOf, isMidSkill, TURN, workIn } from "./turn.ts";

/** While a party visits, this result holds the seating to go back to. */
const VISIT = "agent/visit";

type Seating = Pick<Setup, "party" | "cast" | "mode" | "memory">;

const seatingOf = ({ party, cast, mode, memory }: Setup): Seating => ({ party, cast, mode, memory });

/** The agent's own seating, whether or not a party has the room just now. */
export const homeOf = (room: Room): Seating => valueOf<Seating>(room, VISIT) ?? seatingOf(room.setup);

/** Lends the room to a party. With no work in hand, or on `switch` once it is written, the party keeps it. */
export function receive(room: Room, guests: Setup, isSwitch: boolean): NewEntry[] | undefined {
  if (isSwitch ? !isMidSkill(room) : !workIn(room)) return undefined;
  return [
    { type: "result", key: VISIT, value: homeOf(room) },
    { type: "changed", setup: seatingOf(guests) },
  ];
}

/** The visitors' rounds and then the agent's return; nothing if nobody is visiting. */
export function visitSteps(room: Room): Step[] | undefined {
  const visit = room.results.get(VISIT);
  const home = homeOf(room);
  const agent = agentOf(room, home.cast);
  if (!visit?.value || !agent) return undefined;

  // For the visitors the room begins here, so they give first views and then clash.
  const talk = undone(room, chatSteps({ ...room, since: visit.seq }, visit.seq));
  if (talk.length > 0) return talk;
  return [
    announce(
      `agent/back:${visit.seq}`,
      { type: "changed", setup: home },
      { type: "result", key: VISIT },
      {
        type: "result",
        key: TURN,
        value: nextTurn({ ...room, setup: { ...room.setup, ...home } }, agent, true),
      },
    ),
  ];
}
