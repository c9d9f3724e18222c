import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Problem } from "../../base/problem.ts";
import type { Room } from "../../core/log/room.ts";
import type { RunRequest, RunToSave, ShellHook } from "../../core/shell-hook.ts";
import { fileUpload } from "../../material/file-upload.ts";
import { auditIn } from "./progress.ts";
import { reportOf } from "./report.ts";
import { PATH_FLAGS } from "./rules.ts";
import { readResume, refuseUsedFolder, writeAudit } from "./saved-folder.ts";

export const auditInShell: ShellHook = {
  help: "An audit that waits goes on with: partyline ask --resume DIR STEER",
  textFlags: [...PATH_FLAGS, "agents", "roles"],
  prepare: withAuditFlags,
  save: saveAudit,
};

/** Reads `--resume` and `--brief`, and refuses a used `--out` before anything is spent. */
async function withAuditFlags(input: RunRequest): Promise<RunRequest> {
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
      resume: { ...(await readResume(folder)), commandFor: resumingCommand },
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

/** The command that the words after `--resume` stand for. */
function resumingCommand(text: string, room: Room | undefined): string {
  if (room?.setup.format !== "audit")
    throw new Problem("That audit is over, or was run with another PARTY_DATA_DIR. Start a new one.");
  if (/^(conclude$|veto$|steer\s)/i.test(text)) return text;
  if (!/^(steer)?$/i.test(text)) return `steer ${text}`;
  const wasCutShort = !auditIn(room)?.idleSince;
  return wasCutShort ? "more" : "steer";
}

/** One that waits is saved even without `--out`. */
async function saveAudit({ room, rooms, address, out, documents }: RunToSave): Promise<string | undefined> {
  if (room.setup.format !== "audit") return undefined;
  const audit = auditIn(room);
  const folder = out ?? (audit?.waiting ? join(tmpdir(), `partyline-waiting-${address.thread}`) : undefined);
  if (folder === undefined) return undefined;
  await writeAudit(folder, address, room, await rooms.entries(room.key));
  if (documents.some(({ name }) => name === "final.md")) await rm(join(folder, "final.md"), { force: true });
  const isOver = !audit || audit.state.stop === "too-few" || reportOf(audit.state).verdict === "consensus";
  return isOver ? undefined : `To go on: partyline ask --resume "${folder}" "your steer"`;
}
