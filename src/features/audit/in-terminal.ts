import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Problem } from "../../base/problem.ts";
import { fileUpload } from "../../cli/ask-input.ts";
import type { Document } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import type { Rooms } from "../../core/log/rooms.ts";
import type { Upload } from "../../material/upload.ts";
import { auditIn } from "./progress.ts";
import { reportOf } from "./report.ts";
import { readResume, refuseUsedFolder, type Resume, writeAudit } from "./saved-folder.ts";

// What `ask` does for an audit that it does for no other room.

export interface AskInput {
  words: string[];
  uploads: Upload[];
  out?: string;
  /** The room to go on with, in place of a new one. */
  resume?: Resume;
}

/** Reads `--resume` and `--brief`, and refuses a used `--out` before anything is spent. */
export async function withAuditFlags(input: AskInput): Promise<AskInput> {
  const { words, uploads, out } = input;
  const isAudit = /^audit\b/i.test(words[0] ?? "");
  const [folder, rest] = takeFlag(words.slice(isAudit ? 1 : 0), "--resume");
  if (folder !== undefined) {
    if (uploads.length > 0)
      throw new Problem("--resume takes words, not files. Put what matters in the steer.");
    if (out !== undefined && out !== folder) await refuseUsedFolder(out);
    return {
      words: rest.filter((word) => word !== "--steer"),
      uploads,
      out: out ?? folder,
      resume: await readResume(folder),
    };
  }
  if (!isAudit) return input;
  if (out !== undefined) await refuseUsedFolder(out);
  const [brief] = takeFlag(words, "--brief");
  return brief === undefined
    ? input
    : { ...input, uploads: [...uploads, await fileUpload(brief, "--brief")] };
}

function takeFlag(words: string[], flag: string): [value: string | undefined, rest: string[]] {
  const at = words.findIndex((word) => word === flag || word.startsWith(`${flag}=`));
  if (at < 0) return [undefined, words];
  const joined = words[at]?.slice(flag.length + 1);
  const value = joined || words[at + 1];
  if (!value) throw new Problem(`${flag} takes a path.`);
  return [value, words.toSpliced(at, joined ? 1 : 2)];
}

/** The command that the words after `--resume` stand for; none if the audit is no longer kept. */
export function resumingCommand(text: string, room: Room | undefined): string | undefined {
  if (room?.setup.format !== "audit") return undefined;
  if (/^(conclude$|veto$|steer\s)/i.test(text)) return text;
  if (!/^(steer)?$/i.test(text)) return `steer ${text}`;
  const wasCutShort = !auditIn(room)?.restingSince;
  return wasCutShort ? "more" : "steer";
}

/**
 * Saves an audit as it stands, and resolves to the folder if `--resume` can go on from it. One that waits
 * is saved even without `--out`.
 */
export async function saveAudit(
  room: Room,
  rooms: Rooms,
  where: { out?: string; resume: Resume },
  fresh: Document[] = [],
): Promise<string | undefined> {
  const audit = auditIn(room);
  const folder =
    where.out ?? (audit?.waiting ? join(tmpdir(), `partyline-waiting-${where.resume.thread}`) : undefined);
  if (room.setup.format !== "audit" || folder === undefined) return undefined;
  await writeAudit(folder, where.resume, room, await rooms.entries(room.key));
  if (fresh.some(({ name }) => name === "final.md")) await rm(join(folder, "final.md"), { force: true });
  const isOver = !audit || audit.facts.stop === "too-few" || reportOf(audit.facts).verdict === "consensus";
  return isOver ? undefined : folder;
}
