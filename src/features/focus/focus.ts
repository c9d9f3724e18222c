import { listOf } from "../../base/wording.ts";
import { asLabel } from "../../cast/label.ts";
import { chatSteps } from "../../chat/chat.ts";
import { wantsAnswer } from "../../chat/listening.ts";
import { endButton } from "../../core/format/buttons.ts";
import { failuresIn } from "../../core/format/cues.ts";
import { type Format, undone } from "../../core/format/format.ts";
import { type Heard, type Logged, notice } from "../../core/log/entry.ts";
import { linesWithHeldFiles } from "../../core/log/held.ts";
import { HOST_NAME, isHeard, isSaid, type Room, talkAfter } from "../../core/log/room.ts";
import { speak } from "../../core/steps/speak.ts";
import { announce, type Step } from "../../core/steps/step.ts";
import { evidenceIn, isEvidence, readEvidence } from "./evidence.ts";
import { gather, groupText } from "./gather.ts";
import { prompt } from "./prompts.ts";
import { focusAnnex, GROUP } from "./report.ts";
import { answerKey, isForTheGroup, type FocusRound, roundKey, roundsIn } from "./rounds.ts";

const ASK_FOR_FILE =
  "Attach your customers in this thread: a CSV or xlsx with one row each, or interview notes as text. Of a table, the model sees only the headings, and counts of numbers and short labels. Of notes, it sees nothing until you have read what would be sent and said yes.";

/** Customers are sorted into segments, and every segment's persona answers each question blind. The rest is chat. */
export const focusFormat: Format = {
  needsModel: true,
  flags: { yes: "switch" },
  readUpload: readEvidence,
  next(room) {
    const settingAside = setAsideWholeFiles(room);
    if (settingAside.length > 0) return settingAside;
    if (!room.results.has(GROUP)) return gathering(room);
    const rounds = roundsIn(room);
    const round = rounds.at(-1);
    if (!round) return asking(room);
    const isCutOff = Math.max(room.stoppedAt, room.ending?.seq ?? 0) > round.upTo;
    const answers = isCutOff ? [] : undone(room, blindAnswers(room, round));
    if (answers.length > 0) return answers;
    const questions = questionsAfter(room, round.upTo);
    return questions.length > 0
      ? [roundStep(room, rounds.length + 1, questions)]
      : chatSteps(room, round.upTo);
  },
  formatReport: focusAnnex,
  standing: (room) => (room.talk.some(isSaid) ? undefined : "failed"),
};

/** Files that came before the group took the room over were read whole, so its prompts go without them. */
function setAsideWholeFiles(room: Room): Step[] {
  if (room.formats.length === 1) return [];
  const whole = room.talk
    .filter(isHeard)
    .flatMap(({ seq, attachments = [] }) =>
      attachments
        .filter(
          (file) => file.kind !== "image" && !isEvidence(file) && !room.leftOut.has(`${seq}/${file.name}`),
        )
        .map(({ name }) => ({ type: "left-out" as const, of: seq, name })),
    );
  if (whole.length === 0) return [];
  const text = `The earlier cast was given ${listOf(whole.map(({ name }) => asLabel(name)))} whole. The focus group is not: attach again what it should count.`;
  return [announce(`set-aside:${whole.at(-1)?.of}`, ...whole, notice(text))];
}

function gathering(room: Room): Step[] {
  const isWaiting = linesWithHeldFiles(room).length > 0;
  const evidence = isWaiting ? [] : evidenceIn(room);
  const failures = failuresIn(room);
  const triedAt = failures.at(-1)?.seq ?? 0;
  if (room.setup.unattended && (evidence.length === 0 || triedAt > 0))
    return [announce("give-up", { type: "signal", name: "end", value: "silent" })];
  if (isWaiting) return [];
  const heard = talkAfter(room, room.since)
    .filter(isHeard)
    .filter(({ earlier }) => !earlier);
  // A file that was refused has had its own answer.
  if (evidence.length === 0)
    return heard.some(({ unread }) => unread) ? [] : [announce("ask-for-file", notice(ASK_FOR_FILE))];

  const cues = [...heard, ...room.signals.filter(({ name }) => name === "more")];
  if (triedAt > 0 && !cues.some(({ seq }) => seq > triedAt)) return [];
  const sources = { first: evidence[0]?.line.seq ?? 0, last: evidence.at(-1)?.line.seq ?? 0 };
  return [
    {
      key: `gather:${failures.length}`,
      who: HOST_NAME,
      async run(context) {
        const { group, cast } = await gather(
          context,
          room,
          evidence.map(({ file }) => file),
        );
        const party = { ...room.setup.party, openCast: false };
        return {
          sources,
          entries: [
            { type: "changed", setup: { cast, party } },
            notice(groupText(group, cast), {
              sources,
              buttons: room.setup.unattended ? undefined : [endButton()],
            }),
            { type: "result", key: GROUP, value: group, sources },
          ],
        };
      },
    },
  ];
}

/** What people asked with the file, or since. With no question, `more` has the customers say what matters to them. */
function asking(room: Room): Step[] {
  const questions: Logged<Heard>[] = talkAfter(room, room.since).filter(isForTheGroup);
  const gatheredAt = room.results.get(GROUP)?.seq ?? 0;
  const goesAhead =
    room.setup.unattended || room.signals.some(({ name, seq }) => name === "more" && seq > gatheredAt);
  if (questions.length === 0 && !goesAhead) {
    const buttons = [{ label: "Just let them talk", command: "more" }];
    return [
      announce("ask-for-question", notice("What shall I ask them? Reply in this thread.", { buttons })),
    ];
  }
  return [roundStep(room, 1, questions)];
}

/** A remark gets a few voices, as in any room. A question to nobody by name gets them all. */
function questionsAfter(room: Room, upTo: number): Logged<Heard>[] {
  const resumedAt = room.signals.findLast(({ name }) => name === "resume")?.seq ?? 0;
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
  return { key: roundKey(number), run: () => ({ value: round }) };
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
