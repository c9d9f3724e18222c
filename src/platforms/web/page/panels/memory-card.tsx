import type { ComponentChildren, VNode } from "preact";
import { showDay } from "../../../../base/time.ts";
import { isOpenAction, type MemoryEntry, withLinksAt } from "../../wire.ts";
import { t } from "../lines.ts";
import { closeDialog } from "../parts/dialog.tsx";
import { Time } from "../parts/time.tsx";

const isPast = (day: string): boolean => new Date(`${day}T23:59:59`).getTime() < Date.now();

function AboutAction({ entry }: { entry: MemoryEntry }): VNode {
  const { owner, due } = entry;
  const isLate = due !== undefined && isOpenAction(entry) && isPast(due);
  return (
    <>
      <bdi>{owner ? t("owner", { name: owner }) : t("noOwner")}</bdi>
      <span class={isLate ? "problem" : undefined}>
        {due ? t(isLate ? "overdue" : "due", { day: showDay(due) }) : t("noDate")}
      </span>
    </>
  );
}

/** One thing that the channel remembers. Its children are its buttons. */
export function MemoryCard({ entry, children }: { entry: MemoryEntry; children?: ComponentChildren }): VNode {
  const { kind, type, text, by, party, at, link, done, replaced } = entry;
  const address = withLinksAt(location.origin, link ?? "");
  return (
    <li class="card">
      <div>
        <p dir="auto">{done || replaced ? <s>{text}</s> : text}</p>
        <div class="byline">
          {(done || replaced) && <span class="tag">{t(done ? "done" : "replaced")}</span>}
          {kind === "note" && <span class="tag">{type}</span>}
          {kind === "action" ? (
            <AboutAction entry={entry} />
          ) : (
            <>
              {(party ?? by) && <bdi>{party ?? by}</bdi>}
              <Time at={at} withDay />
            </>
          )}
          {children && address.startsWith(`${location.origin}/#/`) && (
            <a href={address} onClick={closeDialog}>
              {t("source")}
            </a>
          )}
        </div>
      </div>
      {children}
    </li>
  );
}
