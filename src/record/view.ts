import type { Document } from "../core/log/entry.ts";
import { keepsakeHtml } from "./keepsake.ts";
import { recordMarkdown } from "./markdown.ts";
import type { StoredRecord } from "./stored-record.ts";

export interface RoomRecord {
  data: Record<string, unknown>;
  markdown: string;
  keepsake?: string;
  names: { markdown: string; keepsake: string };
}

export function viewOf({ minutes, keepsake }: StoredRecord): RoomRecord {
  const { formatReport, labels: _labels, reduced: _reduced, ...data } = minutes;
  return {
    data: { ...data, ...formatReport?.data },
    markdown: recordMarkdown(minutes),
    keepsake: keepsake ? keepsakeHtml(minutes) : undefined,
    names: { markdown: `${minutes.date}-record.md`, keepsake: `${minutes.date}-keepsake.html` },
  };
}

export const documentsOf = ({ names, markdown, keepsake }: RoomRecord): Document[] => [
  { name: names.markdown, text: markdown },
  ...(keepsake ? [{ name: names.keepsake, text: keepsake }] : []),
];
