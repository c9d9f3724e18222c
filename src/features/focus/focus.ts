import { chatSteps } from "../../chat/chat.ts";
import { wantsAnswer } from "../../chat/listening.ts";
import { isForPersonas } from "../../core/format/cues.ts";
import { type Format, undone } from "../../core/format/format.ts";
import { type Heard, type Logged, notice } from "../../core/log/entry.ts";
import { isSaid, type Line, type Room, talkAfter } from "../../core/log/room.ts";
import { MORE, RESUME } from "../../core/log/signals.ts";
import { speak } from "../../core/steps/speak.ts";
import { announce, type Step, stepFor } from "../../core/steps/step.ts";
import { readUpload } from "./customer-files.ts";
import { formingSteps } from "./forming.ts";
import { t } from "./lines.ts";
import { dropSteps, type NotesParts, previewSteps } from "./pending-notes.ts";
import { prompt } from "./prompts.ts";
import { focusReport } from "./report.ts";
import { answerKey, type FocusRound, groupsIn, roundResult, roundsIn } from "./state.ts";
import { refuseIfWithheld } from "./withheld.ts";

/** Customers are sorted into segments, and every segment's persona answers each question blind. The rest is chat. */
export const focusFormat = (parts: NotesParts): Format => ({
  needsModel: true,
  flags: { yes: "switch" },
  readUpload: (upload, context) => readUpload(parts, upload, context),
  guardUpload: (origin) => refuseIfWithheld(parts.store, origin),
  beforeNext: (room) => previewSteps(parts, room),
  beforeWrapUp: (room) => dropSteps(parts, room),
  next(room) {
    const forming = formingSteps(room);
    const formedAt = groupsIn(room).at(-1)?.logged(room)?.seq;
    if (forming.length > 0 || formedAt === undefined) return forming;
    const rounds = roundsIn(room);
    const round = rounds.at(-1);
    if (!round || round.upTo < formedAt) return firstRoundSteps(room, rounds, formedAt);
    const isCutOff = Math.max(room.stoppedAt, room.ending?.seq ?? 0) > round.upTo;
    const answers = isCutOff ? [] : undone(room, blindAnswers(room, round));
    if (answers.length > 0) return answers;
    const questions = questionsAfter(room, round.upTo);
    return questions.length > 0
      ? [roundStep(room, rounds.length + 1, questions)]
      : chatSteps(room, round.upTo);
  },
  describe: (room) => (groupsIn(room).length > 0 ? [prompt("under-way")] : []),
  formatReport: focusReport,
  runStatus: (room) => (room.talk.some(isSaid) ? undefined : "failed"),
});

const isForTheGroup = (line: Line): line is Logged<Heard> =>
  isForPersonas(line) && line.text !== "" && !line.earlier;

/** What people asked with the file, or since. With no question, `more` has the customers say what matters to them. */
function firstRoundSteps(room: Room, earlier: FocusRound[], formedAt: number): Step[] {
  // What was said before a newer file came was for the group before.
  const fileAt = groupsIn(room).at(-1)?.logged(room)?.sources?.last ?? formedAt;
  const from = earlier.length > 0 ? Math.max(earlier.at(-1)?.upTo ?? 0, fileAt - 1) : room.since;
  const questions: Logged<Heard>[] = talkAfter(room, from).filter(isForTheGroup);
  const goesAhead = room.setup.unattended || MORE.all(room).some(({ seq }) => seq > formedAt);
  if (questions.length > 0 || goesAhead) return [roundStep(room, earlier.length + 1, questions)];
  const buttons = [{ label: t("letThemTalk"), command: "more" }];
  const key = groupsIn(room).length > 1 ? `ask-for-question:${formedAt}` : "ask-for-question";
  return [announce(key, notice(t("askForQuestion"), { buttons }))];
}

/** Whatever is for the personas and names none of them goes to them all. */
function questionsAfter(room: Room, upTo: number): Logged<Heard>[] {
  const resumedAt = RESUME.all(room).at(-1)?.seq ?? 0;
  return talkAfter(room, Math.max(upTo, resumedAt, room.stoppedAt, room.ending?.seq ?? 0))
    .filter(isForTheGroup)
    .filter(({ to }) => !Array.isArray(to))
    .filter((line) => wantsAnswer(room, line));
}

function roundStep(room: Room, number: number, questions: Logged<Heard>[]): Step {
  const round: FocusRound = {
    upTo: room.seq,
    questions: questions.map(({ seq }) => seq),
    speakers: room.setup.cast.map(({ code }) => code),
  };
  return stepFor(roundResult(number), { run: () => ({ value: round }) });
}

/** One call each, whatever the mode, and all of them frozen at the same point. */
const blindAnswers = (room: Room, round: FocusRound): Step[] =>
  room.setup.cast
    .filter(({ code }) => round.speakers.includes(code))
    .map((persona) => ({
      key: answerKey(round, persona.code),
      who: persona.name,
      async run(context) {
        const instruction = prompt(round.questions.length > 0 ? "answer" : "answer-unasked");
        return { entries: await speak(context, room, persona, { instruction, upTo: round.upTo }) };
      },
    }));
