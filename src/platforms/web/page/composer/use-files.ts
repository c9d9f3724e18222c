import { useEffect, useState } from "preact/hooks";
import { type Conversation, MAX_FILES, MAX_UPLOAD_MB } from "../../wire.ts";
import { lastProblem } from "../data/server.ts";
import { changeUnsent } from "../data/unsent.ts";
import { t } from "../lines.ts";

/** Attaches each file that still fits the next message, and names the others. */
export function attach(where: Conversation, more: Iterable<File>): void {
  const names: string[] = [];
  changeUnsent(where, ({ files, lostFiles }) => {
    const all = [...files];
    for (const file of more) {
      const bytes = all.reduce((sum, { size }) => sum + size, file.size);
      if (all.length < MAX_FILES && bytes <= MAX_UPLOAD_MB * 1e6) all.push(file);
      else names.push(file.name);
    }
    return { files: all, lostFiles: lostFiles.filter((name) => !all.some((file) => file.name === name)) };
  });
  const count = names.length;
  lastProblem.set(
    count > 0 ? t("notAttached", { names, count, most: MAX_FILES, megabytes: MAX_UPLOAD_MB }) : "",
  );
}

/** Attaches files that are pasted, or dropped anywhere on the page. Returns whether some are being held over it. */
export function useDroppedFiles(where: Conversation): boolean {
  const [dragging, setDragging] = useState(false);

  useEffect(() => {
    const listening = new AbortController();
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null));
      if (event.type === "drop") attach(where, event.dataTransfer.files);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, listening);
    document.addEventListener(
      "paste",
      ({ clipboardData }) => {
        // Text copied from a spreadsheet comes with a picture of itself.
        if (clipboardData && !clipboardData.types.includes("text/plain")) attach(where, clipboardData.files);
      },
      listening,
    );
    return () => listening.abort();
  }, [where.channel, where.thread]);

  return dragging;
}
