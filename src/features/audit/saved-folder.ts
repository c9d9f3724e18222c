import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { messageOf, Problem } from "../../base/problem.ts";
import type { Entry } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import type { RoomAddress } from "../../core/shell-hook.ts";
import { stagesPerRound } from "./next-round.ts";
import { auditIn } from "./progress.ts";
import { reportOf } from "./report.ts";

const STATE = "state.json";

/** Where the room is in our own store, and how it stood. Nothing else is read back, so a folder can name no command. */
const SavedAudit = z.object({
  resume: z.object({ folder: z.string(), thread: z.uuid() }),
  verdict: z.string().optional(),
  stop: z.string().optional(),
});
export type SavedAudit = z.infer<typeof SavedAudit>;

export async function refuseUsedFolder(folder: string): Promise<void> {
  if ((await readdir(folder).catch(() => [])).length === 0) return;
  throw new Problem(`${folder} is not empty. Give --out a fresh folder, or go on with --resume ${folder}.`);
}

export async function readAudit(folder: string): Promise<SavedAudit> {
  try {
    return SavedAudit.parse(JSON.parse(await readFile(join(folder, STATE), "utf8")));
  } catch {
    throw new Problem(`${folder} holds no audit. Give --resume the folder with its ${STATE}.`);
  }
}

/** Writes the state, each round and the event log, in place of those of an earlier run. */
export async function writeAudit(
  folder: string,
  resume: RoomAddress,
  room: Room,
  log: Entry[],
): Promise<void> {
  const audit = auditIn(room);
  const progress = audit?.state.finished ? "finished" : "unfinished";
  const status = audit?.waiting ? "waiting" : progress;
  const each = audit ? stagesPerRound(audit.state.plan.rules) : 1;
  const turns = (audit?.state.stages ?? []).flatMap(({ answers, absent }, stage) => {
    const round = Math.floor(stage / each) + 1;
    return [
      ...answers.map(({ seat, answer }) => ({ round, seat: seat.name, ...answer })),
      ...absent.map(({ seat, why }) => ({ round, seat: seat.name, absent: why })),
    ];
  });
  const files = {
    [STATE]: JSON.stringify({ status, resume, ...(audit && reportOf(audit.state)) }, undefined, 2),
    "rounds.json": JSON.stringify(turns, undefined, 2),
    "events.jsonl": log
      .filter(({ type }) => type !== "delivery")
      .map((entry) => JSON.stringify(entry))
      .join("\n"),
  };
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    for (const [name, text] of Object.entries(files)) {
      // Removed first, so that a link in its place is not written through.
      await rm(join(folder, name), { force: true });
      await writeFile(join(folder, name), `${text}\n`, { flag: "wx" });
    }
  } catch (error) {
    throw new Problem(`Cannot write to ${folder}: ${messageOf(error)}`);
  }
}
