import { asLabel } from "../../cast/label.ts";
import { chatSteps } from "../../chat/chat.ts";
import { wantsAnswer } from "../../chat/listening.ts";
import { endButton } from "../../core/format/buttons.ts";
import { failuresIn, isForPersonas } from "../../core/format/cues.ts";
import { type Format, undone } from "../../core/format/format.ts";
import { type Heard, type Logged, notice } from "../../core/log/entry.ts";
import {
  filesIn,
  heardAfter,
  HOST_NAME,
  isHeard,
  isSaid,
  type Line,
  type Room,
  talkAfter,
} from "../../core/log/room.ts";
import { END, MORE, RESUME } from "../../core/log/signals.ts";
import type { Uses } from "../../core/room/parts.ts";
import { speak } from "../../core/steps/speak.ts";
import { announce, type Step, stepFor } from "../../core/steps/step.ts";
import { customerFilesIn, isCustomerFile, readUpload } from "./customer-files.ts";
import { formGroup, groupText } from "./group.ts";
import { t } from "./lines.ts";
import { dropSteps, linesWithPendingNotes, type NotesParts, previewSteps } from "./pending-notes.ts";
import { prompt } from "./prompts.ts";
import { focusReport } from "./report.ts";
import { answerKey, type FocusRound, GROUP, roundResult, roundsIn } from "./state.ts";
import { refuseIfWithheld } from "./withheld.ts";

/** Customers are sorted into segments, and every segment's persona answers each question blind. The rest is chat. */
export const focusFormat = (parts: NotesParts & Uses<"traitsAt">): Format => ({
  needsModel: true,
  flags: { yes: "switch" },
  readUpload: (upload, context) => readUpload(parts, upload, context),
  guardUpload: (origin) => refuseIfWithheld(parts.store, origin),
  beforeNext: (room) => previewSteps(parts, room),
  beforeWrapUp: (room) => dropSteps(parts, room),
  next(room) {
    const leavingOut = leaveOutWholeFiles(room);
    if (leavingOut.length > 0) return leavingOut;
    if (!GROUP.logged(room)) return groupSteps(room);
    const rounds = roundsIn(room);
    const round = rounds.at(-1);
    if (!round) return firstRoundSteps(room);
    const isCutOff = Math.max(room.stoppedAt, room.ending?.seq ?? 0) > round.upTo;
    const answers = isCutOff ? [] : undone(room, blindAnswers(room, round));
    if (answers.length > 0) return answers;
    const questions = questionsAfter(room, round.upTo);
    return questions.length > 0
      ? [roundStep(room, rounds.length + 1, questions)]
      : chatSteps(room, round.upTo);
  },
  formatReport: focusReport,
  runStatus: (room) => (room.talk.some(isSaid) ? undefined : "failed"),
});

const isForTheGroup = (line: Line): line is Logged<Heard> =>
  isForPersonas(line) && line.text !== "" && !line.earlier;

/** Files that came before the group took the room over were read whole, so its prompts go without them. */
function leaveOutWholeFiles(room: Room): Step[] {
  if (room.formats.length === 1) return [];
  const whole = room.talk.filter(isHeard).flatMap((line) =>
    filesIn(room, line)
      .filter((file) => file.kind !== "image" && !isCustomerFile(file))
      .map(({ name }) => ({ type: "left-out" as const, of: line.seq, name })),
  );
  if (whole.length === 0) return [];
  const text = t("earlierFilesLeftOut", { names: whole.map(({ name }) => asLabel(name)) });
  return [announce(`set-aside:${whole.at(-1)?.of}`, ...whole, notice(text))];
}

function groupSteps(room: Room): Step[] {
  const isWaiting = linesWithPendingNotes(room).length > 0;
  const files = isWaiting ? [] : customerFilesIn(room);
  const failures = failuresIn(room);
  const triedAt = failures.at(-1)?.seq ?? 0;
  if (room.setup.unattended && (files.length === 0 || triedAt > 0))
    return [announce("give-up", END.entry(undefined, "silent"))];
  if (isWaiting) return [];
  const heard = heardAfter(room, room.since).filter(({ earlier }) => !earlier);
  // A file that was refused has had its own answer.
  if (files.length === 0)
    return heard.some(({ unread }) => unread) ? [] : [announce("ask-for-file", notice(t("askForFile")))];

  const retries = [...heard, ...MORE.all(room)];
  if (triedAt > 0 && !retries.some(({ seq }) => seq > triedAt)) return [];
  const sources = { first: files[0]?.line.seq ?? 0, last: files.at(-1)?.line.seq ?? 0 };
  return [
    {
      key: `gather:${failures.length}`,
      who: HOST_NAME,
      async run(context) {
        const customers = files.map(({ file }) => file);
        const { group, cast } = await formGroup(context, room, customers);
        const party = { ...room.setup.party, openCast: false };
        return {
          sources,
          entries: [
            { type: "changed", setup: { cast, party } },
            notice(groupText(group, cast), {
              sources,
              buttons: room.setup.unattended ? undefined : [endButton()],
            }),
            GROUP.entry(group, { sources }),
          ],
        };
      },
    },
  ];
}

/** What people asked with the file, or since. With no question, `more` has the customers say what matters to them. */
function firstRoundSteps(room: Room): Step[] {
  const questions: Logged<Heard>[] = talkAfter(room, room.since).filter(isForTheGroup);
  const formedAt = GROUP.logged(room)?.seq ?? 0;
  const goesAhead = room.setup.unattended || MORE.all(room).some(({ seq }) => seq > formedAt);
  if (questions.length === 0 && !goesAhead) {
    const buttons = [{ label: t("letThemTalk"), command: "more" }];
    return [announce("ask-for-question", notice(t("askForQuestion"), { buttons }))];
  }
  return [roundStep(room, 1, questions)];
}

/** A remark gets a few voices, as in any room. A question to nobody by name gets them all. */
function questionsAfter(room: Room, upTo: number): Logged<Heard>[] {
  const resumedAt = RESUME.all(room).at(-1)?.seq ?? 0;
  return talkAfter(room, Math.max(upTo, resumedAt, room.stoppedAt, room.ending?.seq ?? 0))
    .filter(isForTheGroup)
    .filter(({ to, text }) => (to === "room" ? /[?？؟]/.test(text) : !Array.isArray(to)))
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
