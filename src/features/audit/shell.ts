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
import { readAudit, refuseUsedFolder, type SavedAudit, writeAudit } from "./saved-folder.ts";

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
    const saved = await readAudit(folder);
    return {
      words: rest.filter((word) => word !== "--steer"),
      uploads,
      out: out ?? folder,
      resume: { ...saved.resume, commandFor: (text, room) => resumingCommand(text, room, saved) },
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

/** Why an audit that stands like this cannot be resumed, if it cannot. Its transcript is then not kept. */
function whyOver({ verdict, stop }: Omit<SavedAudit, "resume">): string | undefined {
  if (!verdict) return "That audit never got as far as its first round, so it cannot be resumed.";
  if (stop === "too-few")
    return "That audit stopped because too few auditors answered, so it cannot be resumed.";
  return verdict === "consensus"
    ? "That audit reached consensus, so its transcript was not kept and it takes no steer or veto."
    : undefined;
}

const NOT_STORED =
  "That audit is not in this store. Use the PARTY_DATA_DIR that it ran with, unless it has since been erased or finished under another --out.";

/** The command that the words after `--resume` stand for. */
function resumingCommand(text: string, room: Room | undefined, saved: SavedAudit): string {
  if (room?.setup.format !== "audit") {
    const why = whyOver(saved);
    throw new Problem(why ? `${why} Start a new one.` : NOT_STORED);
  }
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
  const isOver = whyOver(audit ? reportOf(audit.state) : {}) !== undefined;
  return isOver ? undefined : `To go on: partyline ask --resume "${folder}" "your steer"`;
}
