import { useEffect, useState } from "preact/hooks";
import { MAX_FILES, MAX_UPLOAD_MB } from "../../wire.ts";
import { lastProblem } from "../data/server.ts";
import { t } from "../lines.ts";

interface Files {
  files: File[];
  /** Files are being held over the page. */
  dragging: boolean;
  add: (more: Iterable<File>) => void;
  set: (files: File[]) => void;
}

/** The files for the next message: picked, pasted, or dropped anywhere on the page. */
export function useFiles(): Files {
  const [files, set] = useState<File[]>([]);
  const [dragging, setDragging] = useState(false);

  function add(more: Iterable<File>): void {
    const all = [...files, ...more];
    const fits =
      all.length <= MAX_FILES && all.reduce((sum, file) => sum + file.size, 0) <= MAX_UPLOAD_MB * 1e6;
    if (fits) set(all);
    lastProblem.set(fits ? "" : t("tooManyFiles", { most: MAX_FILES, megabytes: MAX_UPLOAD_MB }));
  }

  useEffect(() => {
    const listening = new AbortController();
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null));
      if (event.type === "drop") add(event.dataTransfer.files);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, listening);
    document.addEventListener(
      "paste",
      ({ clipboardData }) => {
        // Text copied from a spreadsheet comes with a picture of itself.
        if (clipboardData && !clipboardData.types.includes("text/plain")) add(clipboardData.files);
      },
      listening,
    );
    return () => listening.abort();
  }, [files]);

  return { files, dragging, add, set };
}
