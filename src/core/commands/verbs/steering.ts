import { Problem } from "../../../base/problem.ts";
import { notice } from "../../log/entry.ts";
import { type Ending } from "../../log/signals.ts";
import { hasPauses } from "../../steps/pause.ts";
import { argumentOf, isFiller } from "../grammar.ts";
import { openRoomOf, roomOf, signal, type Verb } from "../verb.ts";

const NO_KEEPSAKE = /^-*no[- ]keepsake$/i;

export const steeringVerbs: Verb[] = [
  {
    names: ["more"],
    about: "another round",
    bare: true,
    speaks: true,
    run(_, request) {
      const { talk, setup } = roomOf(request);
      if (talk.length === 0 && setup.format === "chat")
        throw new Problem("There is no topic yet. Write one in this thread.");
      return { entries: [signal("more", request.author)] };
    },
  },
  {
    names: ["next"],
    about: "move a retro or meeting to its next phase",
    bare: true,
    speaks: true,
    fits: (rest, { room, bare }) => rest === "" && !(bare && room?.setup.format === "chat"),
    run: (_, request) => ({
      entries: [signal(openRoomOf(request).setup.format === "chat" ? "more" : "next", request.author)],
    }),
  },
  {
    names: ["stop"],
    unlimited: true,
    about: "drop what is in flight",
    bare: true,
    run(_, request) {
      if (openRoomOf(request).halted) return {};
      return {
        entries: [
          signal("stop", request.author),
          notice("Stopped. Write something, or say `more`, to go on."),
        ],
      };
    },
  },
  {
    names: ["quiet", "be quiet", "shut up"],
    about: "personas speak only when addressed",
    run(_, request) {
      openRoomOf(request);
      return {
        entries: [
          { type: "changed", setup: { quiet: true } },
          notice("Quiet: the personas will speak only when addressed. `resume` undoes it."),
        ],
      };
    },
  },
  {
    names: ["resume"],
    about: "undo quiet",
    run(_, request) {
      openRoomOf(request);
      return {
        entries: [
          { type: "changed", setup: { quiet: false } },
          signal("resume", request.author),
          notice("The personas will join in again."),
        ],
      };
    },
  },
  {
    names: ["end", "wrap up", "wrap it up"],
    unlimited: true,
    takes: "[--no-keepsake]",
    about: "wrap up with the record and the keepsake",
    fits: (rest) => isFiller(rest) || NO_KEEPSAKE.test(argumentOf(rest)),
    async run(rest, request, { records, models }) {
      const room = roomOf(request);
      // A record that waits for one person's cap can be asked for by another.
      if (room.status === "ending" && !hasPauses(room)) return {};
      // A thread that ended without a record, or without a whole one, can still be asked for one.
      const hasRecord =
        room.ending?.value !== "silent" && (models.offline || (await records.isComplete(room)));
      if (room.status === "ended" && hasRecord) openRoomOf(request);
      const ending: Ending = isFiller(rest) ? "full" : "no-keepsake";
      void request.platform.acknowledge(room.place, request.message?.id);
      return {
        entries: [
          ...(room.status === "ended" ? [{ type: "reopened" as const }] : []),
          signal("end", request.author, ending),
        ],
      };
    },
  },
];
