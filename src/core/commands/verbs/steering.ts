import { Problem } from "../../../base/problem.ts";
import { REOPEN } from "../../format/buttons.ts";
import { CHAT, type Format, undone } from "../../format/format.ts";
import { notice } from "../../log/entry.ts";
import { heardAfter, type Room } from "../../log/room.ts";
import { END, MORE, NEXT, RESUME, STOP } from "../../log/signals.ts";
import type { ReaderParts } from "../../room/file-reader.ts";
import { reopen, reopened } from "../../room/intake.ts";
import { formatOf } from "../../room/plan.ts";
import { hasPauses } from "../../steps/pause.ts";
import { argumentOf, isFiller } from "../grammar.ts";
import { t } from "../lines.ts";
import { inRoom, openRoomOf, roomOf, type Verb } from "../verb.ts";

const WHEN_DONE = "--when-done";
/** Ends the room once the personas have finished what they were asked. */
export const END_WHEN_DONE = `end ${WHEN_DONE}`;
const NO_KEEPSAKE = /^-*no[- ]keepsake$/i;

/** A second press of More, before the first has had its answer, is the same press. */
function isAnsweringMore(room: Room, format: Format): boolean {
  const last = room.signals.at(-1);
  if (!last || !MORE.is(last) || last.value || heardAfter(room, last.seq).length > 0 || hasPauses(room))
    return false;
  return (
    room.outbox.length > 0 || undone(room, format.next(room)).some(({ at, background }) => !at && !background)
  );
}

/** The verbs that ask for more. `next` goes to the room's format, and in plain chat means `more`. */
export function continuingVerbs(formats: Record<string, Format>): Verb[] {
  const phased = Object.keys(formats).filter((name) => formats[name]?.hasPhases);
  const isChat = (room?: Room): boolean =>
    room !== undefined && formatOf({ formats }, room) === formats[CHAT];
  return [
    {
      names: ["more"],
      readsNoOldTalk: true,
      whenRead: "runs",
      isOffered: inRoom,
      about: () => t("more.about"),
      bare: true,
      speaks: true,
      run(_, request) {
        const room = roomOf(request);
        if (room.talk.length === 0 && isChat(room)) throw new Problem(t("more.noTopic"));
        if (!request.message && isAnsweringMore(room, formatOf({ formats }, room))) return {};
        return { entries: [MORE.entry(request.author)] };
      },
    },
    {
      names: ["next"],
      whenRead: "runs",
      isOffered: inRoom,
      about: phased.length > 0 ? () => t("next.about", { formats: phased }) : undefined,
      bare: true,
      speaks: true,
      fits: (rest, { room, bare }) => rest === "" && !(bare && isChat(room)),
      run: (_, request) => ({ entries: [(isChat(openRoomOf(request)) ? MORE : NEXT).entry(request.author)] }),
    },
  ];
}

export const steeringVerbs: Verb<"records" | "models" | "platformAt" | keyof ReaderParts>[] = [
  {
    names: [REOPEN],
    async run(_, request, services) {
      const room = roomOf(request);
      if (room.status !== "ended") return {};
      return { entries: await reopen(services, room, request.message?.id, request.space) };
    },
  },
  {
    names: ["stop"],
    readsNoOldTalk: true,
    whenRead: "runs",
    isOffered: inRoom,
    unlimited: true,
    about: () => t("stop.about"),
    bare: true,
    run(_, request) {
      if (openRoomOf(request).halted) return {};
      return {
        entries: [STOP.entry(request.author), notice(t("stop.done"))],
      };
    },
  },
  {
    names: ["quiet", "be quiet", "shut up"],
    whenRead: "runs",
    isOffered: inRoom,
    about: () => t("quiet.about"),
    run(_, request) {
      openRoomOf(request);
      return {
        entries: [{ type: "changed", setup: { quiet: true } }, notice(t("quiet.done"))],
      };
    },
  },
  {
    names: ["resume"],
    whenRead: "runs",
    isOffered: inRoom,
    about: () => t("resume.about"),
    run(_, request) {
      openRoomOf(request);
      return {
        entries: [
          { type: "changed", setup: { quiet: false } },
          RESUME.entry(request.author),
          notice(t("resume.done")),
        ],
      };
    },
  },
  {
    names: ["end", "wrap up", "wrap it up"],
    whenRead: "runs",
    isOffered: inRoom,
    unlimited: true,
    takes: () => "[--no-keepsake]",
    about: () => t("end.about"),
    fits: (rest) => isFiller(rest) || rest === WHEN_DONE || NO_KEEPSAKE.test(argumentOf(rest)),
    async run(rest, request, { records, models }) {
      const room = roomOf(request);
      if (rest === WHEN_DONE) return { entries: [{ type: "changed", setup: { unattended: true } }] };
      // A record that waits for one person's cap can be asked for by another.
      if (room.status === "ending" && !hasPauses(room)) return {};
      // A thread that ended without a record, or without a whole one, can still be asked for one.
      const hasRecord =
        room.ending?.value !== "silent" && (models.offline || (await records.isComplete(room)));
      if (room.status === "ended" && hasRecord) openRoomOf(request);
      const ending = isFiller(rest) ? "full" : "no-keepsake";
      void request.platform.acknowledge(room.place, request.message?.id);
      return {
        entries: [
          ...(room.status === "ended" ? reopened(request.platform) : []),
          END.entry(request.author, ending),
        ],
      };
    },
  },
];
