import { z } from "zod";
import { MODES, Party, Persona } from "../../cast/cast.ts";
import { chatSteps } from "../../chat/chat.ts";
import { undone } from "../../core/format/format.ts";
import { declareResult } from "../../core/log/declared.ts";
import type { NewEntry, Setup } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { announce, type Step } from "../../core/steps/step.ts";
import { nextTurn } from "./next-turn.ts";
import { agentOf, isMidSkill, NEWEST_TURN, workIn } from "./turn.ts";

const CastSetup = z.object({
  party: Party.pick({ id: true, name: true, scene: true, openCast: true, contrarian: true }),
  cast: z.array(Persona),
  mode: z.enum(MODES),
  memory: z.boolean(),
});
type CastSetup = z.infer<typeof CastSetup>;

/** While a party visits, this holds the agent's setup to go back to. */
const VISIT = declareResult("agent/visit", CastSetup.optional());

const castSetupOf = ({ party, cast, mode, memory }: Setup): CastSetup => ({ party, cast, mode, memory });

/** The agent's own cast and mode, whether or not a party has the room just now. */
export const agentSetupOf = (room: Room): CastSetup => VISIT.read(room) ?? castSetupOf(room.setup);

/** A party visits and then leaves. With no skill started, or on `switch` once the document is written, it takes over. */
export function receiveGuests(room: Room, guests: Setup, isSwitch: boolean): NewEntry[] | undefined {
  if (isSwitch ? !isMidSkill(room) : !workIn(room)) return undefined;
  return [VISIT.entry(agentSetupOf(room)), { type: "changed", setup: castSetupOf(guests) }];
}

/** The visitors' rounds and then the agent's return; nothing if nobody is visiting. */
export function visitSteps(room: Room): Step[] | undefined {
  const visit = VISIT.logged(room);
  const own = VISIT.read(room);
  const agent = own && agentOf(room, own.cast);
  if (!visit || !agent) return undefined;

  // For the visitors the room begins here, so they give first views and then clash.
  const talk = undone(room, chatSteps({ ...room, since: visit.seq }, visit.seq));
  if (talk.length > 0) return talk;
  const turn = nextTurn({ ...room, setup: { ...room.setup, ...own } }, agent, true);
  return [
    announce(
      `agent/back:${visit.seq}`,
      { type: "changed", setup: own },
      VISIT.entry(undefined),
      ...(turn ? [NEWEST_TURN.entry(turn)] : []),
    ),
  ];
}
