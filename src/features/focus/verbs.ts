import { Problem } from "../../base/problem.ts";
import { BLANK_PARTY } from "../../cast/cast.ts";
import { numberIn } from "../../core/commands/grammar.ts";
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
  const opener = t("opener");
  // After a colon, flags are read but names are not.
  return {
    open: { format: FOCUS, words: `: ${question}`, party: { ...party, mode: "subagent" }, opener },
  };
}

const hasTable = ({ uploads }: Pick<VerbRequest, "uploads">): boolean =>
  uploads.some(({ name }) => CUSTOMER_DATA.test(name));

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
    names: ["focus", "focus group"],
    opens: true,
    whenRead: "runs",
    takes: () => t("takes"),
    about: () => t("about"),
    // Only a question takes over a room that is under way.
    fits: (rest, context) =>
      rest === "" ||
      context.marked ||
      hasTable(context) ||
      context.room?.status !== "open" ||
      /[?？؟]$/.test(rest),
    // An ordinary room would give the model the table whole.
    isExact: (_, request) => hasTable(request),
    run,
  },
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
