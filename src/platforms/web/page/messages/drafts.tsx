import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Conversation } from "../../wire.ts";
import { useCell } from "../data/cell.ts";
import { awaited, drafts, thinking } from "../data/live.ts";
import { isSameConversation } from "../data/route.ts";
import { t } from "../lines.ts";
import { Markdown } from "../parts/markdown.tsx";
import { Row } from "./row.tsx";

/** Personas may hear a message and have nothing to add. */
const MOST_THINKING_MS = 20_000;

/** The turns being written. A screen reader gets each once it is finished. */
export function Drafts({ where }: { where: Conversation }): VNode {
  const writing = useCell(drafts).filter((draft) => isSameConversation(draft, where));
  const heard = useCell(awaited);
  const names = (useCell(thinking).find((sign) => isSameConversation(sign, where))?.names ?? []).filter(
    (name) => !writing.some(({ speaker }) => speaker.name === name),
  );
  useEffect(() => {
    const timer = setTimeout(() => awaited.set(undefined), MOST_THINKING_MS);
    return () => clearTimeout(timer);
  }, [heard]);
  return (
    <div aria-hidden="true" inert>
      {writing.map(({ speaker, text }) => (
        <Row key={speaker.code} class="draft" speaker={speaker} remark={t("writing")}>
          <Markdown text={text} />
        </Row>
      ))}
      {(names.length > 0 || (writing.length === 0 && heard && isSameConversation(heard, where))) && (
        <p class="thinking">
          <i />
          <i />
          <i />
          {names.length > 0 && <small>{t("thinking", { names, count: names.length })}</small>}
        </p>
      )}
    </div>
  );
}
