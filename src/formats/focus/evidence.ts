import { sha256 } from "../../base/digest.ts";
import { Problem } from "../../base/problem.ts";
import { textOf } from "../../base/utf8.ts";
import { wordsOf } from "../../base/wording.ts";
import type { Attachment, Heard, Logged } from "../../log/entry.ts";
import { isHeard, type Room } from "../../log/room.ts";
import { readAttachment } from "../../material/attachments.ts";
import type { Profile } from "../../material/table.ts";
import type { Upload } from "../../material/upload.ts";
import { anonymise, sectionsOf } from "./notes.ts";
import { profileText } from "./profile-text.ts";

const MOST_TABLE_BYTES = 20 * 2 ** 20;
const MOST_NOTES_BYTES = 150_000;

/** Code names the personas, from those of these names that nobody in the data has. */
export const STAND_INS =
  "Arden Briony Caspian Delphine Emeric Fenna Galen Hollis Isaura Jorun Kestrel Linnea Marlowe Nerys Orrin Perpetua Quillon Rosalind Stellan Tamsin Ulric Vesna Wystan Zephyr".split(
    " ",
  );

/** A file with the people taken out. Prompts hold its `text`; the rest is for code. */
export type Evidence = Extract<Attachment, { kind: "text" }> & { freeNames: string[] } & (
    | { profile: Profile }
    | { sections: string[] }
  );

export const evidenceIn = (room: Room): { line: Logged<Heard>; file: Evidence }[] =>
  room.talk
    .filter(isHeard)
    .flatMap((line) => (line.attachments ?? []).flatMap((file) => (isEvidence(file) ? { line, file } : [])));

const isEvidence = (file: Attachment): file is Evidence => "freeNames" in file;

/** Runs at intake, so that no row, name or contact detail is ever logged. */
export async function readEvidence(upload: Upload): Promise<Attachment> {
  const { name } = upload;
  // A picture is something to show the group.
  if (/\.(?:png|jpe?g|gif|webp)$/i.test(name)) return readAttachment(upload);
  if (/\.(?:pdf|docx?|xls|ods|numbers)$/i.test(name))
    throw new Problem("Names cannot be taken out of that kind of file: save it as CSV, xlsx or plain text.");
  if (upload.size > MOST_TABLE_BYTES)
    throw new Problem("It is over the limit of 20 MB: send a sample of its rows.");
  const bytes = await upload.read(MOST_TABLE_BYTES);
  if (bytes.length === 0) throw new Problem("It is empty.");

  const { layoutOf } = await import("../../material/table-rows.ts");
  const { sheetAsCsv } = await import("../../material/table-xlsx.ts");
  const text = /\.xls[xm]$/i.test(name) ? await sheetAsCsv(bytes) : textOf(bytes);
  const isRegular = ({ width, rows }: ReturnType<typeof layoutOf>): boolean =>
    width > 1 && rows.length > 2 && rows.filter((row) => row.length === width).length >= rows.length * 0.8;
  const isTable = /\.(?:csv|tsv|xls[xm])$/i.test(name) || (!/\.md$/i.test(name) && isRegular(layoutOf(text)));
  return isTable ? tableEvidence(name, text) : notesEvidence(name, text);
}

const notIn = (names: Set<string>): string[] => STAND_INS.filter((name) => !names.has(name.toLowerCase()));

async function tableEvidence(name: string, csv: string): Promise<Evidence> {
  const { profileTable } = await import("../../material/table.ts");
  const { profile, names } = await profileTable(csv);
  return { kind: "text", name, text: await profileText(profile), profile, freeNames: notIn(names) };
}

function notesEvidence(name: string, notes: string): Evidence {
  if (Buffer.byteLength(notes) > MOST_NOTES_BYTES)
    throw new Problem(
      `Notes can be ${MOST_NOTES_BYTES / 1e3} KB at most: send fewer interviews, or a table.`,
    );
  const { text, names } = anonymise(notes);
  const parts = sectionsOf(text);
  if (parts.length === 0) throw new Problem("It is empty.");
  // Tells this file's sections from those of the files that come with it.
  const mark = sha256(text).slice(0, 4);
  const sections = parts.map((_, index) => `${mark}-${index + 1}`);
  return {
    kind: "text",
    name: wordsOf(name).some((word) => names.has(word)) ? `notes-${mark}.txt` : name,
    text: parts.map((part, index) => `[section ${sections[index]}]\n${part}`).join("\n\n"),
    sections,
    freeNames: notIn(new Set(wordsOf(notes))),
  };
}
