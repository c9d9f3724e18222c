import { cutOffOf, isCalledOff } from "../core/format/cues.ts";
import { type Format, undone } from "../core/format/format.ts";
import { type Notice, notice } from "../core/log/entry.ts";
import { heardAfter, isSaid, type Room } from "../core/log/room.ts";
import { pauseOf } from "../core/steps/pause.ts";
import { promptsAt } from "../core/steps/payers.ts";
import { announce, type Step } from "../core/steps/step.ts";
import { t } from "./lines.ts";
import { roundAmongPersonas, roundForPeople } from "./next-round.ts";
import { NEWEST_ROUND, type Round, turnsAfter } from "./round.ts";
import { STANDING, standingLines, standingReport } from "./standing.ts";
import { voiceSteps } from "./voices.ts";
import { reweighSteps, weighSteps } from "./weighing.ts";

/** The keys of the steps that plan, voice and close one round. */
const ROUND_STEP_KEY = /^(?:round-after|turns?|weighed|closed):/;

export const chatFormat: Format = {
  suitsAnyParty: true,
  isConversation: true,
  next: (room) => [...chatSteps(room, room.since), ...reweighSteps(room)],
  readsBack,
  openerLines: standingLines,
  formatReport: standingReport,
  runStatus: (room) => (room.failures.length > 0 && !room.talk.some(isSaid) ? "failed" : undefined),
};

/** Ordinary talk about whatever came after the entry `after`: one round at a time, and people first. */
export function chatSteps(room: Room, after: number): Step[] {
  const cutOff = Math.max(after, cutOffOf(room));
  const last = NEWEST_ROUND.read(room);
  const isOff = last !== undefined && isCalledOff(room, last.answers, last.upTo);
  const current = last && last.upTo >= cutOff && !isOff && !isWithdrawn(room, last) ? last : undefined;
  // Nothing of a round that was called off has been posted, so all that it answered is still open.
  const answered = isOff ? Math.min(...(last.promptedBy ?? [])) - 1 : (last?.upTo ?? 0);

  const unspoken = current ? undone(room, voiceSteps(room, current)) : [];
  const asked = (): Round | undefined => roundForPeople(room, Math.max(cutOff, answered));
  if (unspoken.length > 0 && !isSuperseded(room, unspoken, asked)) return unspoken.map(ahead);

  const forPeople = asked();
  const weighing = current && !forPeople ? undone(room, weighSteps(room, current)) : [];
  // Who answers an opening depends on what the host finds. People never wait for that.
  if (weighing.length > 0 && current?.kind === "opening" && current.mode !== "agent-team") return weighing;

  const round = forPeople ?? (current && roundAmongPersonas(room, current));
  if (round) {
    const retires = [...room.results.keys()].filter((key) => ROUND_STEP_KEY.test(key));
    return [ahead(announce(`round-after:${last?.upTo ?? 0}`, NEWEST_ROUND.entry(round, { retires })))];
  }
  const closing = current && closingWords(room, current);
  return [...weighing, ...(closing ? [announce(`closed:${current.upTo}`, ...closing)] : [])];
}

function readsBack(room: Room): { after: number; cited: number[] } {
  const { upTo = room.since, chain, answers = [], promptedBy = [] } = NEWEST_ROUND.read(room) ?? {};
  return {
    after: Math.min(chain?.from ?? upTo, ...answers, ...promptedBy) - 1,
    cited: STANDING.read(room)?.lines.map(({ turn }) => turn) ?? [],
  };
}

const ahead = (step: Step): Step => ({ ...step, runsAhead: true });

/** A round paused by one person's spending cap is dropped when someone else asks. The next round answers both. */
function isSuperseded(room: Room, unspoken: Step[], asked: () => Round | undefined): boolean {
  if (!unspoken.every(({ key }) => pauseOf(key).read(room)?.scope === "personDay")) return false;
  const peopleIn = (seqs: number[] = []): string[] => promptsAt(room, seqs).map(({ by }) => by.id);
  const waiting = peopleIn(unspoken[0]?.promptedBy);
  return peopleIn(asked()?.promptedBy).some((id) => !waiting.includes(id));
}

const isWithdrawn = (room: Room, { upTo, answers }: Round): boolean =>
  room.revisedAt > upTo && answers !== undefined && !room.talk.some(({ seq }) => answers.includes(seq));

/** What the host says when a round ends and people might otherwise wait for more. */
function closingWords(room: Room, round: Round): Notice[] | undefined {
  if (round.mode === "agent-team" && round.chain && !room.setup.unattended) return [notice(t("overToYou"))];
  const failed = (room.failures.at(-1)?.seq ?? 0) > round.upTo;
  const spoke = turnsAfter(room, round.upTo).length > 0;
  if (round.chain || failed || spoke) return undefined;
  const asked = heardAfter(room, Math.min(...(round.answers ?? [])) - 1).filter(
    ({ seq }) => seq <= round.upTo,
  );
  // The round is closed even so, since an edit can take the host's line out of the log.
  return asked.some(({ messageId = "" }) => room.answered.has(messageId)) ? [] : [notice(t("nothingToAdd"))];
}
