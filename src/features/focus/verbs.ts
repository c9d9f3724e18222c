import { Problem } from "../../base/problem.ts";
import { paragraphs } from "../../base/wording.ts";
import { BLANK_PARTY } from "../../cast/cast.ts";
import { numberIn } from "../../core/commands/grammar.ts";
import { topicHint } from "../../core/commands/topic-hint.ts";
import {
  openRoomOf,
  roomOf,
  signal,
  type VerbRequest,
  type VerbResponse,
  type Verb,
} from "../../core/commands/verb.ts";
import { type Heard, type Logged, notice } from "../../core/log/entry.ts";
import { linesWithHeldFiles } from "../../core/log/held.ts";
import { DROP_NOTES, dropHeld, releaseHeld, SEND_NOTES } from "../../core/room/held-files.ts";
import { CUSTOMER_DATA, FOCUS } from "./evidence.ts";
import { prompt } from "./prompts.ts";

const OPENER =
  "**Focus group.** Its voices are simulated: AI personas, one for each segment in your data. They are not your customers.";

function run(question: string, { uploads, platform }: VerbRequest): VerbResponse {
  if (uploads.length === 0 && platform.unattended)
    throw new Problem("Give the customers with --file: a CSV, an xlsx or interview notes.");
  const party = { ...BLANK_PARTY, id: "focus", name: "Focus group", scene: prompt("scene"), openCast: true };
  const opener = paragraphs(OPENER, uploads.length === 0 && topicHint("focus", question));
  // After a colon, flags are read but names are not.
  return {
    open: { format: FOCUS, words: `: ${question}`, party: { ...party, mode: "subagent" }, opener },
  };
}

/** "focus group or survey?" */
const A_TOPIC = /^(?:or|results|said|was|went|fatigue)\b/i;

/** "focus on retention or growth?", "focus, please", "focus groups mislead" */
const GOES_ON_FROM_FOCUS = /^(?:on\b|groups?\b|[,.!])/i;

/** The lines whose notes still wait: the one that a button numbers, or all. */
function waitingLines(rest: string, request: VerbRequest): Logged<Heard>[] {
  const lines = linesWithHeldFiles(roomOf(request)).filter(
    ({ seq }) => rest === "" || seq === numberIn(rest),
  );
  if (lines.length === 0)
    throw new Problem(
      "Those notes are no longer waiting: they were sent or dropped. Attach them again if need be.",
    );
  return lines;
}

const namesNotes: Verb["fits"] = (rest, { room }) =>
  room?.formats.includes(FOCUS) === true && (rest === "" || numberIn(rest) !== undefined);

export const focusVerbs: Verb[] = [
  {
    names: ["focus"],
    takes: "[QUESTION]",
    about: "ask a focus group made from an attached table or interview notes",
    // In doubt it is the command, as an ordinary room would give the model the next table whole.
    fits(rest, { uploads, room }) {
      if (rest === "" || uploads.some(({ name }) => CUSTOMER_DATA.test(name))) return true;
      // "focus the talk on cost" must not take over a room that is under way.
      return !GOES_ON_FROM_FOCUS.test(rest) && (room?.status !== "open" || /[?？؟]$/.test(rest));
    },
    run,
  },
  { names: ["focus group"], fits: (rest) => !A_TOPIC.test(rest), run },
  {
    names: [SEND_NOTES],
    fits: namesNotes,
    async run(rest, request, services) {
      const { author } = request;
      const room = openRoomOf(request);
      const own = waitingLines(rest, request).filter((line) => line.author.id === author.id);
      if (own.length === 0)
        throw new Problem("Only whoever attached the notes can say yes. Anyone can drop them.");
      await releaseHeld(services, room, own);
      return {
        entries: [
          signal("notes-sent", author),
          notice(`${author.name} said yes: the model may read the notes.`),
        ],
      };
    },
  },
  {
    names: [DROP_NOTES],
    fits: namesNotes,
    async run(rest, request, services) {
      await dropHeld(services, roomOf(request), waitingLines(rest, request));
      return {
        entries: [
          notice(
            `${request.author.name} dropped the notes, and the model saw none of them. Attach another file when ready.`,
          ),
        ],
      };
    },
  },
];
