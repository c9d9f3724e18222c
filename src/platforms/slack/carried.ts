import Papa from "papaparse";
import { sha256 } from "../../base/digest.ts";
import { copyOf } from "../../material/copies.ts";
import { type Upload, uploadOfBytes } from "../../material/upload.ts";
import { markupOf, markupOfShared, tablesIn } from "./content.ts";
import { permalinked } from "./permalinks.ts";
import { readText } from "./read-text.ts";
import { toUpload } from "./uploads.ts";
import type { WireMessage } from "./wire.ts";
import type { Workspace } from "./workspace.ts";

/** An app's attachments are part of its text. A mere preview of a permalink is no forward: its link is followed. */
const sharedIn = (wire: WireMessage): NonNullable<WireMessage["attachments"]> =>
  wire.bot_id ? [] : (wire.attachments ?? []).filter((attachment) => attachment.is_share);

/** What differs after an edit, and not after a link's preview or a new reply. */
export const substanceOf = (wire: WireMessage): string =>
  JSON.stringify([markupOf(wire), tablesIn(wire), sharedIn(wire).map(({ from_url }) => from_url)]);

/** A message's files, its pasted tables, and what it forwards. */
export async function carriedBy(slack: Workspace, channel: string, wire: WireMessage): Promise<Upload[]> {
  const { directory } = slack;
  const filesOf = (holder: Pick<WireMessage, "files">): Promise<Upload[]> =>
    Promise.all([
      ...(holder.files ?? []).map((file) => toUpload(slack, file)),
      ...(wire.bot_id ? [] : tablesIn(holder)).map((table) => tableUpload(slack, table)),
    ]);
  const forwarded = sharedIn(wire).map(async (shared) => {
    const { from_url: link, author_id: id, author_name: name } = shared;
    return copyOf({
      ...(link && permalinked(link, await directory.place(channel))),
      author: name ? { id: id ?? undefined, name } : undefined,
      text: (await readText(markupOfShared(shared), directory)).text,
      uploads: await filesOf(shared),
      link: link ?? undefined,
    });
  });
  return (await Promise.all([filesOf(wire), ...forwarded])).flat();
}

/** As a file, so that a focus group keeps none of its rows. An edit changes its name, which erases the old cells. */
async function tableUpload({ directory }: Workspace, table: string[][]): Promise<Upload> {
  const read = async (cell: string): Promise<string> => (await readText(cell, directory)).text;
  const csv = Papa.unparse(await Promise.all(table.map((row) => Promise.all(row.map(read)))), {
    newline: "\n",
  });
  return { ...uploadOfBytes(`table-${sha256(JSON.stringify(table)).slice(0, 4)}.csv`, csv), isInline: true };
}
