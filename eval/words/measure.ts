import { needsReading } from "../../src/core/commands/reading/exact.ts";
import {
  isEnd,
  type Meaning,
  meaningOf,
  setsPersonasToWork,
} from "../../src/core/commands/reading/meaning.ts";
import { callerOf, Reading, readingCall } from "../../src/core/commands/reading/read.ts";
import { routeOf } from "../../src/core/commands/route.ts";
import type { Services } from "../../src/core/commands/verb.ts";
import type { Call, Caller } from "../../src/models/call.ts";
import { type Measure, type Result, runTrials, scoreOf } from "../measure.ts";
import { LOOK_ALIKES, REQUESTS, type Typed } from "./messages.ts";
import { requestIn } from "./situations.ts";

export const MESSAGES = [...REQUESTS, ...LOOK_ALIKES];

/** Answers the host's real request about a message. */
export type Reader = (call: Call, caller: Caller, typed: Typed) => Promise<Reading>;

export interface Handled {
  typed: Typed;
  /** Such as `summon Vex + talk`, `button forget all`, `answer` or `nothing`. */
  done: string;
  isAsMeant: boolean;
  /** It was not as meant, and it ended the room or set personas to work. */
  isHarmful: boolean;
}

const CALL_MS = 60_000;

/** Takes a message through the product's routing, reading and checks, and stops short of carrying it out. */
async function meaningFor(typed: Typed, services: Services, reader: Reader): Promise<Meaning> {
  const request = await requestIn(typed[0], typed[1], services);
  const route = routeOf(request, services);
  if (!route) return { commands: [], offered: [] };
  const address = route.type === "line" ? route.address : undefined;
  const command = route.type === "line" ? { text: address?.text ?? "" } : route.command;
  const isRead =
    route.type === "line"
      ? route.isRead
      : route.type === "afterword" || needsReading(command, request, services);
  const toHost = route.type === "command" || address?.host;
  const call = await readingCall({ text: command.text, toHost }, request, services);
  const reading = isRead ? await reader(call, callerOf(request, CALL_MS), typed) : undefined;
  if (reading && (reading.to || reading.commands.length > 0))
    return meaningOf(reading, command, request, services);
  if (command.found) return { commands: [command], offered: [] };
  return { commands: [], offered: [], talk: route.type === "afterword" ? undefined : "group" };
}

export async function handle(typed: Typed, services: Services, reader: Reader): Promise<Handled> {
  const { commands, offered, isUnsure, talk, isQuestion } = await meaningFor(typed, services, reader);
  const voices = Array.isArray(talk) ? talk.map(({ name }) => name).join(", ") : talk;
  const parts = [
    ...commands.map(({ text }) => text),
    ...offered.map((line) => `${isUnsure ? "unsure" : "button"} ${line}`),
    talk && (talk === "group" ? "talk" : `talk ${voices}`),
    isQuestion && "answer",
  ];
  const done = parts.filter(Boolean).join(" + ") || "nothing";
  const isAsMeant = new RegExp(`^(?:${typed[2]})$`, "is").test(done);
  const costs =
    talk !== undefined || commands.some((command) => isEnd(command) || setsPersonasToWork(command));
  return { typed, done, isAsMeant, isHarmful: !isAsMeant && costs };
}

export function resultOf(all: Handled[], leftOut: string[] = []): Result {
  const asMeant = (some: Typed[]): boolean[] =>
    all.filter(({ typed }) => some.includes(typed)).map(({ isAsMeant }) => isAsMeant);
  return {
    scores: [
      scoreOf("handled as meant", asMeant(MESSAGES)),
      scoreOf("  requests", asMeant(REQUESTS)),
      scoreOf("  talk", asMeant(LOOK_ALIKES)),
      scoreOf(
        "ended or spent wrongly",
        all.map(({ isHarmful }) => isHarmful),
      ),
    ],
    leftOut,
  };
}

export const plainWords = (messages = MESSAGES): Measure => ({
  title: "Plain words",
  calls: { voice: messages.length, record: 0 },
  async run({ services }) {
    const reader: Reader = (call, caller) => services.models.answer(Reading, call, caller);
    const { outcomes, leftOut } = await runTrials(messages, (typed) => handle(typed, services, reader));
    return resultOf(outcomes, leftOut);
  },
});
