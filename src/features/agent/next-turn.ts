import type { Persona } from "../../cast/cast.ts";
import { wantsAnswer } from "../../chat/listening.ts";
import { cutOffOf } from "../../core/format/cues.ts";
import type { Heard, Logged, Signal } from "../../core/log/entry.ts";
import { heardAfter, isHeard, type Room } from "../../core/log/room.ts";
import { MORE, NEXT } from "../../core/log/signals.ts";
import { intentOf, itemNamedIn } from "./intent.ts";
import { findItem, activityOf } from "./menu.ts";
import {
  type AgentTurn,
  FINISH,
  type FollowUp,
  isMidSkill,
  type Activity,
  MENU,
  NEWEST_TURN,
  openedWith,
  followUpOf,
  SKILL,
  type Work,
  workIn,
} from "./turn.ts";

/** One thing that a person said or pressed. */
interface Request {
  seq: number;
  guests?: string[];
  /** What it asks of the agent, if anything. */
  wants?: "reply" | "menu" | "finish" | Activity;
  /** It asks that of this persona, who leads from now on. */
  of?: Persona;
  /** What it amounts to if it asks for the item that it names. */
  perhaps?: Pick<Request, "wants" | "of">;
}

/** The turn that answers what has come since the last one. After a visit, the visitors have answered the talk. */
export function nextTurn(room: Room, agent: Persona, afterVisit = false): AgentTurn | undefined {
  const last = NEWEST_TURN.read(room);
  const after = Math.max(last?.upTo ?? 0, cutOffOf(room));
  const followUp = last?.upTo === after ? followUpOf(room, last) : {};
  const { skill } = openedWith(room);
  const signals = room.signals.filter((signal) => signal.seq > after && !(afterVisit && MORE.is(signal)));
  const lines = (afterVisit ? [] : heardAfter(room, after)).filter(
    (line) => wantsAnswer(room, line) || answersQuestion(room, line),
  );
  const requests = [
    ...lines.map((line) => requestInLine(room, agent, line)),
    ...signals.map((signal) => requestInSignal(room, agent, signal)),
    ...(skill && !last ? [requestForSkill(room, agent, skill, room.seq)] : []),
  ].sort((a, b) => a.seq - b.seq);

  const otherwise = turnFor(room, agent, requests, { followUp, afterVisit });
  if (!requests.some(({ perhaps }) => perhaps) || otherwise?.work?.since === room.seq) return otherwise;
  const taken = requests.map((request) => ({ ...request, ...request.perhaps }));
  const turn = turnFor(room, agent, taken, { followUp, afterVisit });
  return turn && { ...turn, otherwise };
}

function turnFor(
  room: Room,
  agent: Persona,
  requests: Request[],
  { followUp, afterVisit }: { followUp: FollowUp; afterVisit: boolean },
): AgentTurn | undefined {
  const wants = requests.flatMap((request) => request.wants ?? []);
  const { code } = requests.findLast((request) => request.of)?.of ?? agent;
  const guests = [...new Set(requests.flatMap((request) => request.guests ?? []))].filter(
    (guest) => guest !== code,
  );
  const turn = (move: AgentTurn["move"], work?: Work): AgentTurn => ({
    upTo: room.seq,
    agent: code,
    guests,
    move,
    work,
  });

  const activity = wants.findLast((wanted) => typeof wanted === "object") ?? followUp.start;
  if (activity) return turn(room.setup.unattended ? "write" : "begin", { ...activity, since: room.seq });
  const work = workIn(room);
  const midSkill = isMidSkill(room);
  if (work && (followUp.write || (midSkill && wants.includes("finish")))) return turn("write", work);
  if (wants.at(-1) === "menu") return turn("greet", work);
  if (work && (afterVisit || (guests.length > 0 && midSkill)) && !room.setup.quiet)
    return turn("resume", work);
  if (wants.includes("reply") && work) return turn(midSkill ? "guide" : "revise", work);
  if (wants.includes("reply")) return turn("answer");
  return guests.length > 0 || afterVisit ? turn(undefined, work) : undefined;
}

function requestInLine(room: Room, agent: Persona, { seq, to, text, attachments }: Logged<Heard>): Request {
  const { cast } = room.setup;
  const named = Array.isArray(to) ? cast.filter(({ code }) => to.includes(code)) : [agent];
  const called = to === "everyone" ? cast : named;
  const guests = called.map(({ code }) => code).filter((code) => code !== agent.code);
  const isForAgent = guests.length < called.length;
  const of = isForAgent ? agent : called[0];
  const midSkill = isMidSkill(room);
  const intent = of && intentOf(text, of, midSkill);
  if (typeof intent === "object") return { seq, guests, of, wants: activityOf(intent) };
  // A name and a file ask for a view of the file.
  if (intent === "menu" && !attachments && (isForAgent || (of?.agent && !midSkill)))
    return { seq, guests, of, wants: intent };
  // An answer to the agent's question may well name another of its items.
  const item = of && !(isForAgent && midSkill) ? itemNamedIn(text, of) : undefined;
  const perhaps = item && { of, wants: activityOf(item) };
  return { seq, guests, perhaps, wants: isForAgent ? (intent === "finish" ? intent : "reply") : undefined };
}

function requestInSignal(room: Room, agent: Persona, signal: Logged<Signal>): Request {
  const { seq } = signal;
  if (SKILL.is(signal)) return requestForSkill(room, agent, signal.value, seq);
  if (FINISH.is(signal)) return { seq, wants: "finish" };
  if (MENU.is(signal)) return { seq, wants: "menu" };
  if (MORE.is(signal) && signal.value) return { seq, guests: [signal.value].flat() };
  return MORE.is(signal) || NEXT.is(signal) ? { seq, wants: "reply" } : { seq };
}

function requestForSkill(room: Room, agent: Persona, name: string, seq: number): Request {
  const found = findItem([agent, ...room.setup.cast], name);
  return { seq, of: found?.owner, wants: found ? activityOf(found.item) : { title: name, skill: name } };
}

const ASSENT = /^(?:👍|:\+1:)$/;

/**
 * In ordinary talk, people who take turns are talking to each other, and a thumbs-up asks for nothing.
 * Straight after the agent's question, both are answers to it.
 */
function answersQuestion(room: Room, line: Logged<Heard>): boolean {
  const index = room.talk.lastIndexOf(line);
  if (room.talk[index - 1]?.type !== "said" || line.earlier || room.setup.quiet || !isMidSkill(room))
    return false;
  if (line.to === "room") return true;
  // Such a line has passed neither the access check nor the rate limit, so it must follow one that did.
  const before = room.talk.slice(0, index).findLast(isHeard);
  return (
    line.to === "nobody" &&
    ASSENT.test(line.text) &&
    before?.author.id === line.author.id &&
    before.to !== "nobody"
  );
}
