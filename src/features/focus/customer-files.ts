import { textOf } from "../../base/decode.ts";
import { sha256 } from "../../base/digest.ts";
import { Problem } from "../../base/problem.ts";
import { wordsOf } from "../../base/wording.ts";
import type { UploadContext } from "../../core/format/format.ts";
import type { Attachment, Heard, Logged } from "../../core/log/entry.ts";
import { isHeard, type Room } from "../../core/log/room.ts";
import type { Uses } from "../../core/room/parts.ts";
import { readAttachment } from "../../material/attachments.ts";
import { docxText, isDocx } from "../../material/docx.ts";
import type { Upload } from "../../material/upload.ts";
import { t } from "./lines.ts";
import { masked, sectionsOf } from "./notes.ts";
import { isPending, type PendingNotes } from "./pending-notes.ts";
import { profileText } from "./profile-text.ts";
import { prompt } from "./prompts.ts";
import { FOCUS } from "./state.ts";
import type { Profile } from "./table/table.ts";
import { withhold } from "./withheld.ts";

export const CUSTOMER_DATA = /\.(?:[ct]sv|xls[xm]?|ods|numbers|txt|md|docx?|pdf)$|^stdin$/i;

const MOST_TABLE_BYTES = 20 * 2 ** 20;
const MOST_NOTES_BYTES = 150_000;
/** Each is marked in the prompt and listed in the answer, which must both fit. */
const MOST_SECTIONS = 1_000;

/** Personas get those of these names that nobody in the data has. */
export const PERSONA_NAMES =
  "Arden Briony Caspian Delphine Emeric Fenna Galen Hollis Isaura Jorun Kestrel Linnea Marlowe Nerys Orrin Perpetua Quillon Rosalind Stellan Tamsin Ulric Vesna Wystan Zephyr".split(
    " ",
  );

/** A table as counts, or notes that their sender has read. Prompts hold its `text`; the rest is for code. */
export type CustomerFile = Extract<Attachment, { kind: "text" }> & { freeNames: string[] } & (
    | { profile: Profile }
    | { sections: string[] }
  );

export const customerFilesIn = (room: Room): { line: Logged<Heard>; file: CustomerFile }[] =>
  room.talk
    .filter(isHeard)
    .flatMap((line) =>
      (line.attachments ?? []).flatMap((file) =>
        isCustomerFile(file) && !isPending(file) ? { line, file } : [],
      ),
    );

export const isCustomerFile = (file: Attachment): file is CustomerFile => "freeNames" in file;

/** Runs at intake, so that no row of a table is ever logged, and no prompt holds notes before their sender says yes. */
export async function readUpload(
  { store, traitsAt }: Uses<"store" | "traitsAt">,
  upload: Upload,
  context: UploadContext,
): Promise<Attachment> {
  const { place, setup } = context;
  // A picture is something to show the group, and code is something to show a cast that has taken over.
  const isPicture = /\.(?:png|jpe?g|gif|webp)$/i.test(upload.name);
  if (isPicture || (setup.format !== FOCUS && !CUSTOMER_DATA.test(upload.name)))
    return readAttachment(upload);
  await withhold(store, context);
  const file = await readCustomers(upload, context).finally(() => upload.discard?.());
  const isApproved = traitsAt(place).inShell && setup.options.yes !== undefined;
  return "profile" in file || isApproved ? file : pending(file);
}

async function readCustomers(upload: Upload, context: UploadContext): Promise<CustomerFile> {
  const { name } = upload;
  if (/\.(?:pdf|doc|xls|ods|numbers)$/i.test(name)) throw new Problem(t("wrongKind"));
  if (upload.size > MOST_TABLE_BYTES)
    throw new Problem(t("tableTooLarge", { megabytes: MOST_TABLE_BYTES / 2 ** 20 }));
  const bytes = await upload.read(MOST_TABLE_BYTES);
  if (bytes.length === 0) throw new Problem(t("empty"));

  if (isDocx(name)) return maskedNotes(name, await docxText(bytes, MOST_TABLE_BYTES));
  const { layoutOf } = await import("./table/rows.ts");
  const { sheetAsCsv } = await import("./table/xlsx.ts");
  const text = /\.xls[xm]$/i.test(name) ? await sheetAsCsv(bytes) : textOf(bytes);
  const isRegular = ({ width, rows }: ReturnType<typeof layoutOf>): boolean =>
    width > 1 && rows.length > 2 && rows.filter((row) => row.length === width).length >= rows.length * 0.8;
  const isTable = /\.(?:csv|tsv|xls[xm])$/i.test(name) || (!/\.md$/i.test(name) && isRegular(layoutOf(text)));
  return isTable ? profiledTable(name, text, context) : maskedNotes(name, text);
}

const pending = (notes: CustomerFile): CustomerFile & PendingNotes => ({
  ...notes,
  text: prompt("held"),
  held: notes.text,
});

async function profiledTable(name: string, csv: string, { answer }: UploadContext): Promise<CustomerFile> {
  const { profileTable } = await import("./table/table.ts");
  const { headingReader } = await import("./headings.ts");
  const { profile, freeNames } = await profileTable(csv, headingReader(answer), PERSONA_NAMES);
  return { kind: "text", name, text: await profileText(profile), profile, freeNames };
}

function maskedNotes(name: string, notes: string): CustomerFile {
  if (Buffer.byteLength(notes) > MOST_NOTES_BYTES)
    throw new Problem(t("notesTooLarge", { kilobytes: MOST_NOTES_BYTES / 1e3 }));
  const text = masked(notes);
  const words = new Set(wordsOf(notes));
  const parts = sectionsOf(text);
  if (parts.length === 0) throw new Problem(t("empty"));
  if (parts.length > MOST_SECTIONS) throw new Problem(t("tooManySections", { most: MOST_SECTIONS }));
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
    freeNames: PERSONA_NAMES.filter((each) => !words.has(each.toLowerCase())),
  };
}
