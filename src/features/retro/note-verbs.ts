import { markdownCodeBlock } from "../../base/code-span.ts";
import { sha256 } from "../../base/digest.ts";
import { Problem } from "../../base/problem.ts";
import { paragraphs, shorten } from "../../base/wording.ts";
import { echo } from "../../core/commands/echo.ts";
import { isRefusal } from "../../core/commands/request.ts";
import { type AnyVerb, heardFrom, openRoomOf, reply, roomOf } from "../../core/commands/verb.ts";
import type { Verb, VerbRequest } from "../../core/commands/verb.ts";
import { type Button, notice } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { fileReader, type ReaderParts } from "../../core/room/file-reader.ts";
import { hear } from "../../core/room/intake.ts";
import type { Words } from "../../core/room/posts.ts";
import { linksIn } from "../../material/links/addresses.ts";
import { markdownText } from "../../record/escape.ts";
import { t } from "./lines.ts";
import { checkSpaceFor, SIGNED_NOTE, withAnonymousNote } from "./notes.ts";
import { RETRO } from "./party.ts";
import { pointsOf } from "./points.ts";
import { noteButton, type NoteKind } from "./posts.ts";
import { isOpenFor, takesNotes, templateOf } from "./state.ts";
import { roomOpenFor } from "./verbs.ts";

type Uses = "rooms" | keyof ReaderParts;

const digestOf = (text: string): string => sha256(text).slice(0, 8);

/** The form that would take these words now. One that shows a name says so, since they may have been anonymous. */
function formFor(kind: NoteKind, room: Room | undefined, draft: string): Button[] {
  if (room?.setup.format !== RETRO || room.status !== "open") return [];
  const form = { ...noteButton(kind, templateOf(room)), draft };
  if (isOpenFor(room, "writing", Date.now())) return [form];
  return takesNotes(room)
    ? [{ ...form, label: t("note.signButton"), command: "signed note" }]
    : [{ ...form, label: t("note.sayButton"), command: "signed remark" }];
}

/** The words are shown too, since the form of another process opens without them. */
function handBack(why: string, kind: NoteKind, text: string, { room }: VerbRequest): Words {
  const words = paragraphs(`${why} ${t("note.notKept")}`, markdownCodeBlock(text, ""));
  return { text: words, buttons: formFor(kind, room, text) };
}

function receipt(line: string, text: string): string {
  const count = pointsOf(text).filter(Boolean).length;
  const more = [count > 1 && t("note.split", { count }), linksIn(text).length > 0 && t("note.links")];
  return [line, ...more].filter(Boolean).join(" ");
}

const noteVerb = (kind: NoteKind, take: Verb<Uses>["run"]): Verb<Uses> => ({
  names: [`${kind} note`],
  unlimited: true,
  // Whatever has become of the room, a form's text must never be taken for a topic and posted under a name.
  fits: () => true,
  async run(text, request, services) {
    if (text === "") throw new Problem(t("note.empty"));
    if (request.message) {
      const room = roomWithNotes(request);
      const entries = await hear({ ...request, text }, "room", fileReader(services, room, room));
      return { entries, reply: { text: t("note.typed") } };
    }
    try {
      return await take(text, request, services);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return { reply: { ...handBack(error.message, kind, text, request), problem: true } };
    }
  },
});

function roomWithNotes(request: VerbRequest): Room {
  const room = roomOf(request);
  return takesNotes(room) ? room : roomOpenFor(request, "writing");
}

// A late one would be shown at once, and so at the moment when its writer was busy with the form.
const anonymousNote = noteVerb("anonymous", async (text, request, { rooms }) => {
  const room = roomOpenFor(request, "writing");
  // No entries are returned, since those would be logged with this event's id and time.
  await rooms.revise(room.key, [withAnonymousNote(room, text)]);
  return reply(receipt(t("note.anonymousTaken"), text));
});

const signedNote = noteVerb("signed", (text, request) => {
  const room = roomWithNotes(request);
  checkSpaceFor(text, SIGNED_NOTE.all(room).length + 1);
  const entries = [{ ...SIGNED_NOTE.entry(request.author, { text }), verbatim: true }];
  if (!isOpenFor(room, "writing", Date.now())) return { entries, ...reply(t("note.lateTaken")) };
  const buttons = [
    { ...noteButton("signed", templateOf(room)), label: t("note.anotherButton") },
    { label: t("note.withdrawButton"), command: `withdraw note ${digestOf(text)}` },
  ];
  const shown = paragraphs(receipt(t("note.signedTaken"), text), `> ${markdownText(shorten(text, 200))}`);
  return { entries, ...reply(shown, { buttons }) };
});

/** Until writing closes, nothing has been made from a signed note, so its entry is all that there is to erase. */
const withdrawNote: Verb<"rooms" | "store"> = {
  names: ["withdraw note"],
  unlimited: true,
  fits: (rest, { room }) => room !== undefined && /^[\da-f]{8}$/.test(rest),
  async run(digest, request, { rooms, store }) {
    const room = roomOpenFor(request, "writing");
    const note = SIGNED_NOTE.all(room).findLast(
      ({ by, value }) => by?.id === request.author.id && digestOf(value.text) === digest,
    );
    if (!note || request.message) throw new Problem(t("note.gone"));
    await store.oweScrub();
    await rooms.revise(room.key, [{ type: "erased", seq: note.seq, at: note.at }]);
    await store.scrub();
    return { reply: handBack(t("note.withdrawn"), "signed", note.value.text, request) };
  },
};

/** For a note that came after the vote. */
const signedRemark: Verb = {
  names: ["signed remark"],
  fits: () => true,
  run(text, request) {
    openRoomOf(request);
    if (text === "") throw new Problem(t("note.empty"));
    checkSpaceFor(text, 0);
    const shown = request.message ? [] : [notice(echo(request.author, text))];
    return { entries: [...shown, heardFrom(request, text, "room")] };
  },
};

export const noteVerbs: AnyVerb[] = [anonymousNote, signedNote, withdrawNote, signedRemark];
