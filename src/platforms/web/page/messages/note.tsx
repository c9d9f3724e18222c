import type { VNode } from "preact";
import type { Note } from "../../wire.ts";
import { notes } from "../data/live.ts";
import { t } from "../lines.ts";
import { IconButton } from "../parts/icon.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { Buttons } from "./buttons.tsx";
import { FileCard } from "./files.tsx";
import { Row } from "./row.tsx";

export function NoteRow({ note }: { note: Note }): VNode {
  const dismiss = (): void => notes.set(notes.value.filter((other) => other !== note));
  return (
    <Row
      class="note"
      at={note.at}
      remark={t("onlyYou")}
      actions={<IconButton icon="close" label={t("dismiss")} onClick={dismiss} />}
    >
      <Markdown text={note.text} />
      {note.document && <FileCard {...note.document} size={new Blob([note.document.text]).size} />}
      <Buttons where={note} buttons={note.buttons} />
    </Row>
  );
}
