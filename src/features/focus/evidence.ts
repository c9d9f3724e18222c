import { sha256 } from "../../base/digest.ts";
import { Problem } from "../../base/problem.ts";
import { textOf } from "../../base/utf8.ts";
import { wordsOf } from "../../base/wording.ts";
import type { Reading } from "../../core/format/format.ts";
import type { Attachment, Heard, Logged } from "../../core/log/entry.ts";
import { type HeldFile, isHeld } from "../../core/log/held.ts";
import { isHeard, type Room } from "../../core/log/room.ts";
import { readAttachment } from "../../material/attachments.ts";
import type { Upload } from "../../material/upload.ts";
import { masked, sectionsOf } from "./notes.ts";
import { profileText } from "./profile-text.ts";
import { prompt } from "./prompts.ts";
import type { Profile } from "./table/table.ts";

export const FOCUS = "focus";
export const CUSTOMER_DATA = /\.(?:[ct]sv|xls[xm]?|ods|numbers|txt|md|docx?|pdf)$|^stdin$/i;

const MOST_TABLE_BYTES = 20 * 2 ** 20;
const MOST_NOTES_BYTES = 150_000;
/** Each is marked in the prompt and listed in the answer, which must both fit. */
const MOST_SECTIONS = 1_000;

/** Code names the personas, from those of these names that nobody in the data has. */
export const STAND_INS =
  "Arden Briony Caspian Delphine Emeric Fenna Galen Hollis Isaura Jorun Kestrel Linnea Marlowe Nerys Orrin Perpetua Quillon Rosalind Stellan Tamsin Ulric Vesna Wystan Zephyr".split(
    " ",
  );

/** A table as counts, or notes that their sender has read. Prompts hold its `text`; the rest is for code. */
export type Evidence = Extract<Attachment, { kind: "text" }> & { freeNames: string[] } & (
    | { profile: Profile }
    | { sections: string[] }
  );

export const evidenceIn = (room: Room): { line: Logged<Heard>; file: Evidence }[] =>
  room.talk
    .filter(isHeard)
    .flatMap((line) =>
      (line.attachments ?? []).flatMap((file) => (isEvidence(file) && !isHeld(file) ? { line, file } : [])),
    );

export const isEvidence = (file: Attachment): file is Evidence => "freeNames" in file;

/** Runs at intake, so that no row of a table is ever logged, and notes are held from the start. */
export async function readEvidence(upload: Upload, reading: Reading): Promise<Attachment> {
  // A picture is something to show the group, and code is something to show a cast that has taken over.
  const isPicture = /\.(?:png|jpe?g|gif|webp)$/i.test(upload.name);
  if (isPicture || (reading.setup.format !== FOCUS && !CUSTOMER_DATA.test(upload.name)))
    return readAttachment(upload);
  await reading.withhold();
  return readCustomers(upload, reading).finally(() => upload.discard?.());
}

async function readCustomers(upload: Upload, reading: Reading): Promise<Evidence> {
  const { name } = upload;
  if (/\.(?:pdf|docx?|xls|ods|numbers)$/i.test(name))
    throw new Problem(
      "A focus group's thread cannot check that kind of file for people: save it as CSV, xlsx or plain text.",
    );
  if (upload.size > MOST_TABLE_BYTES)
    throw new Problem("It is over the limit of 20 MB: send a sample of its rows.");
  const bytes = await upload.read(MOST_TABLE_BYTES);
  if (bytes.length === 0) throw new Problem("It is empty.");

  const { layoutOf } = await import("./table/rows.ts");
  const { sheetAsCsv } = await import("./table/xlsx.ts");
  const text = /\.xls[xm]$/i.test(name) ? await sheetAsCsv(bytes) : textOf(bytes);
  const isRegular = ({ width, rows }: ReturnType<typeof layoutOf>): boolean =>
    width > 1 && rows.length > 2 && rows.filter((row) => row.length === width).length >= rows.length * 0.8;
  const isTable = /\.(?:csv|tsv|xls[xm])$/i.test(name) || (!/\.md$/i.test(name) && isRegular(layoutOf(text)));
  if (isTable) return tableEvidence(name, text, reading);
  const notes = notesEvidence(name, text);
  return reading.isApproved ? notes : held(notes);
}

const held = (notes: Evidence): Evidence & HeldFile => ({ ...notes, text: prompt("held"), held: notes.text });

async function tableEvidence(name: string, csv: string, { answer }: Reading): Promise<Evidence> {
  const { profileTable } = await import("./table/table.ts");
  const { headingReader } = await import("./headings.ts");
  const { profile, freeNames } = await profileTable(csv, headingReader(answer), STAND_INS);
  return { kind: "text", name, text: await profileText(profile), profile, freeNames };
}

function notesEvidence(name: string, notes: string): Evidence {
  if (Buffer.byteLength(notes) > MOST_NOTES_BYTES)
    throw new Problem(
      `Notes can be ${MOST_NOTES_BYTES / 1e3} KB at most: send fewer interviews, or a table.`,
    );
  const text = masked(notes);
  const words = new Set(wordsOf(notes));
  const parts = sectionsOf(text);
  if (parts.length === 0) throw new Problem("It is empty.");
  if (parts.length > MOST_SECTIONS)
    throw new Problem(
      "Notes can have 1,000 sections at most: put a heading above each customer, or send a table.",
    );
  // Tells this file's sections from those of the files that come with it.
  const mark = sha256(text).slice(0, 4);
  const sections = parts.map((_, index) => `${mark}-${index + 1}`);
  return {
    kind: "text",
    // Notes are often named after whom they are about.
    name: `notes-${mark}.txt`,
    sentAs: name,
    text: parts.map((part, index) => `[section ${sections[index]}]\n${part}`).join("\n\n"),
    sections,
    freeNames: STAND_INS.filter((standIn) => !words.has(standIn.toLowerCase())),
  };
}
