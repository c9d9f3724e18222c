import type { VNode } from "preact";
import type { Conversation } from "../../wire.ts";
import { useCell } from "../data/cell.ts";
import { drafts, thinking, working } from "../data/live.ts";
import { isSameConversation } from "../data/route.ts";
import { t } from "../lines.ts";
import { Markdown } from "../parts/markdown.tsx";
import { Row } from "./row.tsx";

export const useIsWorking = (where: Conversation): boolean =>
  useCell(working).some((each) => isSameConversation(each, where));

/** The turns being written. A screen reader gets each once it is finished. */
export function Drafts({ where }: { where: Conversation }): VNode {
  const writing = useCell(drafts).filter((draft) => isSameConversation(draft, where));
  const isWorking = useIsWorking(where);
  const names = (useCell(thinking).find((sign) => isSameConversation(sign, where))?.names ?? []).filter(
    (name) => !writing.some(({ speaker }) => speaker.name === name),
  );
  return (
    <div aria-hidden="true" inert>
      {writing.map(({ speaker, text }) => (
        <Row key={speaker.code} class="draft" speaker={speaker} remark={t("writing")}>
          <Markdown text={text} />
        </Row>
      ))}
      {(names.length > 0 || (writing.length === 0 && isWorking)) && (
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
