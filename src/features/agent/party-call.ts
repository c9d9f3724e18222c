import type { Persona } from "../../cast/cast.ts";
import { NEWEST_ROUND } from "../../chat/round.ts";
import { voiceSteps } from "../../chat/voices.ts";
import { type Heard, type Logged, type NewEntry, notice, type StoredValue } from "../../core/log/entry.ts";
import { heardAt, type Room } from "../../core/log/room.ts";
import type { Outcome, Step, StepContext } from "../../core/steps/step.ts";
import { menuInstruction } from "./instruction.ts";
import { intentOf, itemNamedIn } from "./intent.ts";
import { t } from "./lines.ts";
import { activityOf, findItem, menuOf } from "./menu.ts";
import { type AgentParts, makeMove } from "./moves.ts";
import { readTalk } from "./reply.ts";
import { AGENT, type AgentTurn, FINISH, NEWEST_TURN, SKILL } from "./turn.ts";

interface Call {
  room: Room;
  agent: Persona;
  line: Logged<Heard>;
}

/** In ordinary talk, the turn of an agent who was called alone can start an item of its menu, at no further call. */
export function withAgentCalls(parts: AgentParts, room: Room, steps: Step[]): Step[] {
  const round = NEWEST_ROUND.read(room);
  if (round?.kind !== "addressed" || round.speakers.length !== 1 || room.setup.unattended) return steps;
  const agent = room.setup.cast.find(({ code }) => code === round.speakers[0]);
  const line = heardAt(room, round.answers?.at(-1) ?? 0);
  if (!agent || !line || menuOf(agent).length === 0) return steps;
  const [turn] = voiceSteps(room, round);
  return steps.map((step) =>
    step.key === turn?.key
      ? { ...step, run: (context) => answer(parts, { room, agent, line }, step, context) }
      : step,
  );
}

async function answer(
  parts: AgentParts,
  call: Call,
  asTalk: Step,
  context: StepContext,
): Promise<Outcome<StoredValue>> {
  const { room, agent, line } = call;
  if (context.offline) return asTalk.run(context);
  const start = async (code: string): Promise<{ entries: NewEntry[] }> => ({
    entries: [...(await takeOver(call, context)), SKILL.entry(line.author, code)],
  });
  const intent = intentOf(line.text, agent, false);
  if (typeof intent === "object") return start(intent.code);

  const named = itemNamedIn(line.text, agent);
  if (named) {
    const otherwise = { upTo: room.seq, agent: agent.code, guests: [] };
    const turn: AgentTurn = {
      ...otherwise,
      move: "begin",
      work: { ...activityOf(named), since: room.seq },
      otherwise,
    };
    const { value, entries = [] } = await makeMove(parts, { context, room, agent, turn });
    if (value?.unasked || value?.drop) return asTalk.run(context);
    const finish = value?.write ? [FINISH.entry(line.author)] : [];
    return { entries: [...(await takeOver(call, context)), NEWEST_TURN.entry(turn), ...entries, ...finish] };
  }

  let wanted: string | undefined;
  const spoken = await asTalk.run({
    ...context,
    async write(request) {
      const task = `${request.task}\n${menuInstruction(agent)}`;
      const onText = (text: string): void => request.onText?.(readTalk(text, false).words);
      const reply = readTalk(await context.write({ ...request, task, onText }), true);
      wanted = reply.start;
      return reply.words;
    },
  });
  const item = wanted && findItem([agent], wanted)?.item;
  return item ? start(item.code) : spoken;
}

/** The agent leads from here on. The others stay, and speak when they are named. */
async function takeOver({ agent }: Call, context: StepContext): Promise<NewEntry[]> {
  const others = (await context.room()).setup.cast.filter(({ code }) => code !== agent.code);
  return [
    { type: "changed", setup: { format: AGENT, cast: [agent, ...others], options: {}, given: {} } },
    ...(others.length > 0 ? [notice(t("leads", { name: agent.name }))] : []),
  ];
}
