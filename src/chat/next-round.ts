import { likeness } from "../base/likeness.ts";
import { wordsOf } from "../base/wording.ts";
import type { Heard, Logged } from "../core/log/entry.ts";
import { heardAfter, type Room, topicLine } from "../core/log/room.ts";
import { MORE } from "../core/log/signals.ts";
import { wantsAnswer } from "./listening.ts";
import { type Round, ROUND_AGAIN, turnsAfter } from "./round.ts";
import { byFit, byRotation, calledIn } from "./speakers.ts";
import { disputeAfter } from "./weighing.ts";

const WHOLE_CAST = 5;
const FEW_VOICES = 3;
const PAIR = 2;
const LONGEST_EXCHANGE = 8;
/** A turn that shares this much of its vocabulary with an earlier one is a repeat. */
const REPEAT = 0.8;

const distinct = (codes: string[]): string[] => [...new Set(codes)];

/** The round that answers whatever people have said or asked for after the entry `after`. */
export function roundForPeople(room: Room, after: number): Round | undefined {
  const lines = heardAfter(room, after).filter((line) => wantsAnswer(room, line));
  const calls = MORE.all(room).filter(({ seq }) => seq > after);
  const again = ROUND_AGAIN.all(room).findLast(({ seq }) => seq > after);
  if (again && lines.length + calls.length === 0)
    return { ...again.value, upTo: room.seq, promptedBy: [again.seq] };
  if (lines.length === 0 && (calls.length === 0 || room.talk.length === 0)) return undefined;

  const audiences = [...lines.map(({ to }) => to), ...calls.map(({ value }) => value ?? "group")];
  const named = distinct(audiences.filter((to) => Array.isArray(to)).flat());
  const about = {
    upTo: room.seq,
    promptedBy: [...lines, ...calls].map(({ seq }) => seq),
    answers: lines.length > 0 ? lines.map(({ seq }) => seq) : undefined,
  };
  if (audiences.every((to) => Array.isArray(to))) {
    return { ...about, kind: lines.length > 0 ? "addressed" : "opening", mode: "subagent", speakers: named };
  }

  const isOpening = turnsAfter(room, room.since).length === 0;
  const text = lines.map((line) => line.text).join("\n");
  const topic = topicLine(room);
  const mode = modeFor(room, lines.length > 0 || !topic ? lines : [topic]);
  const wholeCast = isOpening || audiences.includes("everyone");
  const few =
    mode === "agent-team" || (lines.length > 0 && wordsOf(text.slice(0, 400)).length < 12)
      ? PAIR
      : FEW_VOICES;
  const others = (wholeCast ? byRotation(room) : byFit(room, text)).map(({ code }) => code);
  const most = Math.max(named.length, wholeCast ? WHOLE_CAST : few);
  const speakers = distinct([...named, ...others]).slice(0, most);
  const kind = lines.length > 0 ? "reply" : "more";
  return { ...about, kind: isOpening ? "opening" : kind, mode, speakers };
}

const WEIGHTY =
  /```|\b(?:should|decid\w+|decision|choose|review|versus|vs|trade-?offs?|risks?|deep dive|in depth|compare|pros and cons|critique)\b|\bor\b[^.?\n]{0,80}\?/i;

/** `auto` uses separate minds for a review, a decision or a deep dive; length tells in any language. */
function modeFor(room: Room, lines: Logged<Heard>[]): Round["mode"] {
  if (room.setup.mode !== "auto") return room.setup.mode;
  const isWeighty = ({ text, attachments }: Heard): boolean =>
    Boolean(attachments?.length) ||
    text.length > 240 ||
    WEIGHTY.test(text) ||
    (/[?？]/.test(text) && wordsOf(text).length > 14);
  return lines.some(isWeighty) ? "subagent" : "session";
}

/** The round in which personas answer the one that has just ended, if its manner and its bounds allow one. */
export function roundAmongPersonas(room: Room, last: Round): Round | undefined {
  const turns = turnsAfter(room, last.upTo);
  if (turns.length === 0 || last.kind === "addressed" || room.setup.quiet) return undefined;
  const chain = {
    from: last.chain?.from ?? last.upTo,
    calls: (last.chain?.calls ?? 0) + last.speakers.length,
  };
  const called = calledIn(room, turns);
  const follow = (kind: Round["kind"], candidates: string[], most: number): Round | undefined => {
    const speakers = distinct(candidates).slice(0, Math.max(0, most));
    return speakers.length > 0
      ? { upTo: room.seq, kind, mode: last.mode, speakers, chain, promptedBy: last.promptedBy }
      : undefined;
  };

  if (last.mode === "agent-team") {
    const earlier = turnsAfter(room, chain.from).filter(({ seq }) => seq <= last.upTo);
    if (turns.every((turn) => earlier.some(({ text }) => likeness(text, turn.text) >= REPEAT)))
      return undefined;
    // Those who have sat out longest come next, and hear all that they missed.
    const waiting = room.setup.cast.length > 1 ? byRotation(room).map(({ code }) => code) : [];
    return follow("exchange", [...called, ...waiting], Math.min(PAIR, LONGEST_EXCHANGE - chain.calls));
  }
  if (last.chain) return undefined;
  const dispute = disputeAfter(last).read(room);
  const sides = turns.filter(({ seq }) => dispute?.turns.includes(seq));
  if (last.kind === "opening" && sides.length === PAIR) {
    const opposed = sides.map(({ speaker }) => speaker.code);
    const round = follow("crux", opposed, PAIR);
    return round && { ...round, disputed: sides.map(({ seq }) => seq) };
  }
  if (last.mode === "session") return undefined;
  if (last.kind !== "opening") return follow("exchange", called, FEW_VOICES - chain.calls);
  if (turns.length < PAIR) return undefined;

  if (dispute?.undisputed) return follow("clash", called, PAIR);
  // The host's call has failed or named nobody, so two who spoke blind look for a dispute themselves.
  const spoke = last.speakers.filter((code) => turns.some(({ speaker }) => speaker.code === code));
  if (room.setup.party.contrarian) return follow("objection", [...called, ...spoke.toReversed()], PAIR);
  return follow("clash", [...called, ...spoke], PAIR);
}
