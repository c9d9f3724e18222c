import { paragraphs } from "../../base/wording.ts";
import { asLabel } from "../../cast/label.ts";
import { endButton } from "../../core/format/buttons.ts";
import { failuresIn } from "../../core/format/cues.ts";
import { undone } from "../../core/format/format.ts";
import { notice } from "../../core/log/entry.ts";
import { filesIn, heardAfter, HOST_NAME, isHeard, type Room } from "../../core/log/room.ts";
import { END, MORE } from "../../core/log/signals.ts";
import { announce, type Step } from "../../core/steps/step.ts";
import { customerFilesIn, isCustomerFile } from "./customer-files.ts";
import { formGroup, groupText } from "./group.ts";
import { t } from "./lines.ts";
import { linesWithPendingNotes } from "./pending-notes.ts";
import { groupResult, groupsIn } from "./state.ts";

const GATHER = "gather:";

/** What makes a group of the files, and a new one of newer files. It all comes before any answer. */
export function formingSteps(room: Room): Step[] {
  const leavingOut = leaveOutWholeFiles(room);
  if (leavingOut.length > 0) return leavingOut;
  const formed = groupsIn(room).at(-1)?.logged(room);
  return undone(
    room,
    formed ? newerFileSteps(room, formed.sources?.last ?? formed.seq) : firstGroupSteps(room),
  );
}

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

const failedGatherings = (room: Room): Room["failures"] =>
  failuresIn(room).filter(({ key }) => key.startsWith(GATHER));

function firstGroupSteps(room: Room): Step[] {
  const isWaiting = linesWithPendingNotes(room).length > 0;
  const hasFiles = !isWaiting && customerFilesIn(room).length > 0;
  const triedAt = failedGatherings(room).at(-1)?.seq ?? 0;
  if (room.setup.unattended && (!hasFiles || triedAt > 0))
    return [announce("give-up", END.entry(undefined, "silent"))];
  if (isWaiting) return [];
  const heard = heardAfter(room, room.since).filter(({ earlier }) => !earlier);
  // A file that was refused has had its own answer.
  if (!hasFiles)
    return heard.some(({ unread }) => unread) ? [] : [announce("ask-for-file", notice(t("askForFile")))];
  return triedAt === 0 || [...heard, ...MORE.all(room)].some(({ seq }) => seq > triedAt)
    ? [gatherStep(room)]
    : [];
}

/** If a new group cannot be made, the one that is there goes on. */
function newerFileSteps(room: Room, countedUpTo: number): Step[] {
  const all = customerFilesIn(room);
  const newer = all.filter(({ line }) => line.seq > countedUpTo);
  const seq = newer.at(-1)?.line.seq;
  if (seq === undefined || linesWithPendingNotes(room).length > 0) return [];
  const table = all.findLast(({ file }) => "profile" in file);
  if (table && !newer.includes(table)) {
    const names = newer.map(({ file }) => file.name);
    return [
      announce(
        `background:${seq}`,
        notice(t("notCounted", { names }), { sources: { first: seq, last: seq } }),
      ),
    ];
  }
  const triedAt = failedGatherings(room).at(-1)?.seq ?? 0;
  const askedAt = Math.max(table?.line.seq ?? seq, MORE.all(room).at(-1)?.seq ?? 0);
  return askedAt > triedAt ? [gatherStep(room)] : [];
}

function gatherStep(room: Room): Step {
  const files = customerFilesIn(room);
  const number = groupsIn(room).length + 1;
  const sources = { first: files[0]?.line.seq ?? 0, last: files.at(-1)?.line.seq ?? 0 };
  return {
    key: `${GATHER}${failedGatherings(room).length + number - 1}`,
    who: HOST_NAME,
    async run(context) {
      const customers = files.map(({ file }) => file);
      const { group, cast } = await formGroup(context, room, customers);
      const party = { ...room.setup.party, openCast: false };
      const text = paragraphs(number > 1 && t("newGroup"), groupText(group, cast));
      return {
        sources,
        entries: [
          { type: "changed", setup: { cast, party } },
          notice(text, { sources, buttons: room.setup.unattended ? undefined : [endButton()] }),
          groupResult(number).entry(group, { sources }),
        ],
      };
    },
  };
}
