import { Problem } from "../../base/problem.ts";
import { paragraphs } from "../../base/wording.ts";
import { BLANK_PARTY } from "../../cast/cast.ts";
import { numberIn } from "../../core/commands/grammar.ts";
import { topicHint } from "../../core/commands/topic-hint.ts";
import {
  openRoomOf,
  roomOf,
  type VerbRequest,
  type VerbResponse,
  type Verb,
} from "../../core/commands/verb.ts";
import { type Heard, type Logged, notice } from "../../core/log/entry.ts";
import { CUSTOMER_DATA } from "./customer-files.ts";
import { t } from "./lines.ts";
import {
  DROP_NOTES,
  dropNotes,
  linesWithPendingNotes,
  type NotesParts,
  SEND_NOTES,
  sendNotes,
} from "./pending-notes.ts";
import { prompt } from "./prompts.ts";
import { FOCUS, NOTES_SENT } from "./state.ts";

function run(question: string, { uploads, platform }: VerbRequest): VerbResponse {
  if (uploads.length === 0 && platform.unattended) throw new Problem(t("needsFileFlag"));
  const party = { ...BLANK_PARTY, id: "focus", name: t("partyName"), scene: prompt("scene"), openCast: true };
  const opener = paragraphs(t("opener"), uploads.length === 0 && topicHint("focus", question));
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
  const lines = linesWithPendingNotes(roomOf(request)).filter(
    ({ seq }) => rest === "" || seq === numberIn(rest),
  );
  if (lines.length === 0) throw new Problem(t("notWaiting"));
  return lines;
}

const namesNotes: Verb["fits"] = (rest, { room }) =>
  room?.formats.includes(FOCUS) === true && (rest === "" || numberIn(rest) !== undefined);

export const focusVerbs: Verb<keyof NotesParts>[] = [
  {
    names: ["focus"],
    takes: () => t("takes"),
    about: () => t("about"),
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
      if (own.length === 0) throw new Problem(t("notYours"));
      await sendNotes(services, room, own);
      return {
        entries: [NOTES_SENT.entry(author), notice(t("sent", { name: author.name }))],
      };
    },
  },
  {
    names: [DROP_NOTES],
    fits: namesNotes,
    async run(rest, request, services) {
      await dropNotes(services, roomOf(request), waitingLines(rest, request));
      return { entries: [notice(t("dropped", { name: request.author.name }))] };
    },
  },
];
