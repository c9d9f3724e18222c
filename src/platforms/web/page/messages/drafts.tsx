import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Spot } from "../../wire.ts";
import { useCell } from "../data/cell.ts";
import { awaited, drafts } from "../data/live.ts";
import { isSameSpot } from "../data/route.ts";
import { Markdown } from "../parts/markdown.tsx";
import { Row } from "./row.tsx";

/** Personas may hear a message and have nothing to add. */
const PATIENCE_MS = 20_000;

/** The turns being written. A screen reader gets each once it is finished. */
export function Drafts({ spot }: { spot: Spot }): VNode {
  const writing = useCell(drafts).filter((draft) => isSameSpot(draft, spot));
  const heard = useCell(awaited);
  useEffect(() => {
    const timer = setTimeout(() => awaited.set(undefined), PATIENCE_MS);
    return () => clearTimeout(timer);
  }, [heard]);
  return (
    <div aria-hidden="true" inert>
      {writing.map(({ speaker, text }) => (
        <Row key={speaker.code} class="draft" speaker={speaker} remark="is writing…">
          <Markdown text={text} />
        </Row>
      ))}
      {writing.length === 0 && heard && isSameSpot(heard, spot) && (
        <p class="thinking">
          <i />
          <i />
          <i />
        </p>
      )}
    </div>
  );
}
