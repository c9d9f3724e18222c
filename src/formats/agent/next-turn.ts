import type { Persona } from "../../cast/cast.ts";
import type { Heard, Logged, Signal } from "../../log/entry.ts";
import { isHeard, type Line, type Room, talkAfter } from "../../log/room.ts";
import { wantsAnswer } from "../chat/listening.ts";
import { intentOf } from "./intent.ts";
import { itemCalled, jobOf } from "./menu.ts";
import { isMidSkill, type Job, lastTurn, sequelOf, type Turn, type Work, workIn } from "./turn.ts";

/** One thing that a person said or pressed. */
interface Cue {
  seq: number;
  guests?: string[];
  /** What it asks of the agent, if anything. */
  wants?: "reply" | "menu" | "finish" | Job;
}

/** The entry before which `stop` or a wrap-up has called everything off. */
export const cutOffOf = (room: Room): number => Math.max(room.since, room.stoppedAt, room.ending?.seq ?? 0);

/** The turn that answers what has come since the last one. After a visit, the visitors have answered the talk. */
export function nextTurn(room: Room, agent: Persona, afterVisit = false): Turn | undefined {
  const last = lastTurn(room);
  const after = Math.max(last?.upTo ?? 0, cutOffOf(room));
  const sequel = last?.upTo === after ? sequelOf(room, last) : {};
  const signals = room.signals.filter(({ seq, name }) => seq > after && !(afterVisit && name === "more"));
  const cues = [
    ...(afterVisit ? [] : linesToAnswer(room, after)).map((line) => cueOfLine(room, agent, line)),
    ...signals.map((signal) => cueOfSignal(agent, signal)),
  ].sort((a, b) => a.seq - b.seq);

  const wants = cues.flatMap((cue) => cue.wants ?? []);
  const guests = [...new Set(cues.flatMap((cue) => cue.guests ?? []))];
  const named = last ? undefined : room.setup.options.skill;
  const job = named
    ? jobCalled(agent, named)
    : (wants.findLast((wanted) => typeof wanted === "object") ?? sequel.start);
  const turn = (move: Turn["move"], work: Work | undefined): Turn => ({ upTo: room.seq, guests, move, work });

  if (job) return turn(room.setup.unattended ? "write" : "begin", { ...job, since: room.seq });
  const work = workIn(room);
  if (work && (sequel.write || wants.includes("finish"))) return turn("write", work);
  if (wants.at(-1) === "menu") return turn("greet", work);
  const goesOn = afterVisit || (guests.length > 0 && isMidSkill(room));
  if (work && goesOn && !room.setup.quiet) return turn("resume", work);
  if (wants.length > 0) return turn(work ? (isMidSkill(room) ? "guide" : "revise") : "answer", work);
  return guests.length > 0 || afterVisit ? turn(undefined, work) : undefined;
}

function jobCalled(agent: Persona, name: string): Job {
  const item = itemCalled(agent, name);
  return item ? jobOf(item) : { title: name, skill: name };
}

function cueOfLine(room: Room, agent: Persona, { seq, to, text, attachments }: Logged<Heard>): Cue {
  const codes = to === "everyone" ? room.setup.cast.map(({ code }) => code) : to;
  const guests = Array.isArray(codes) ? codes.filter((code) => code !== agent.code) : [];
  if (Array.isArray(codes) && !codes.includes(agent.code)) return { seq, guests };
  const intent = intentOf(text, agent, isMidSkill(room));
  if (typeof intent === "object") return { seq, guests, wants: jobOf(intent) };
  // A name and a file ask for a view of the file.
  return { seq, guests, wants: (attachments ? undefined : intent) ?? "reply" };
}

function cueOfSignal(agent: Persona, { seq, name, value }: Logged<Signal>): Cue {
  if (name === "skill" && value) return { seq, wants: jobCalled(agent, value) };
  if (name === "finish" || name === "menu") return { seq, wants: name };
  if (name === "more" && value)
    return { seq, guests: value.split(",").filter((code) => code !== agent.code) };
  return name === "more" || name === "next" ? { seq, wants: "reply" } : { seq };
}

function linesToAnswer(room: Room, after: number): Logged<Heard>[] {
  return talkAfter(room, after)
    .filter(isHeard)
    .filter((line) => wantsAnswer(room, line) || answersQuestion(room, line));
}

const ASSENT = /^(?:ok|okay|great|cool|got it|👍|:\+1:)[.!]?$/i;

/**
 * In ordinary talk, people who take turns are talking to each other, and "ok" asks for nothing.
 * Straight after the agent's question, both are answers to it.
 */
function answersQuestion(room: Room, line: Logged<Heard>): boolean {
  const earlier: Line[] = room.talk.slice(0, room.talk.lastIndexOf(line));
  if (earlier.at(-1)?.type !== "said" || line.earlier || room.setup.quiet || !isMidSkill(room)) return false;
  if (line.to === "room") return true;
  // Such a line has passed neither the access check nor the rate limit, so it must follow one that did.
  const before = earlier.findLast(isHeard);
  return (
    line.to === "nobody" &&
    ASSENT.test(line.text) &&
    before?.author.id === line.author.id &&
    before.to !== "nobody"
  );
}
