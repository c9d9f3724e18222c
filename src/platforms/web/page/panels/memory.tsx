import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { type ChannelMemory, isOpenAction, type MemoryEntry } from "../../wire.ts";
import { command } from "../data/send.ts";
import { aboutPath, report } from "../data/server.ts";
import { useLoaded } from "../data/use-loaded.ts";
import { t } from "../lines.ts";
import { closeDialog } from "../parts/dialog.tsx";
import { IconButton } from "../parts/icon.tsx";
import { WithCode } from "../parts/with-code.tsx";
import { MemoryCard } from "./memory-card.tsx";

const KINDS = ["action", "decision", "fact", "note"] as const;

/** Open action items come first, the soonest due at the top. The rest stay newest first. */
const rankOf = (entry: MemoryEntry): string => (isOpenAction(entry) ? (entry.due ?? "9998") : "9999");

export function MemoryPanel({ channel }: { channel: string }): VNode {
  const { value: memory, problem } = useLoaded<ChannelMemory>(aboutPath({ channel }, "memory"), {
    reloadOn: ({ type }) => type === "note" || type === "posted",
  });
  const panel = useRef<HTMLDivElement>(null);
  const entries = memory?.entries.toSorted((a, b) => rankOf(a).localeCompare(rankOf(b))) ?? [];

  function run(words: string): void {
    // The button that has the focus is about to go.
    panel.current?.focus({ preventScroll: true });
    command({ channel }, words).catch((error: unknown) => {
      closeDialog();
      report(error);
    });
  }

  const card = (entry: MemoryEntry): VNode => (
    <MemoryCard key={entry.id} entry={entry}>
      {memory?.on && isOpenAction(entry) && (
        <button
          type="button"
          class="button"
          aria-label={t("markDone", { text: entry.text })}
          onClick={() => run(`done ${entry.id}`)}
        >
          {t("done")}
        </button>
      )}
      <IconButton
        icon="trash"
        label={t("forget", { text: entry.text })}
        onClick={() => run(`forget ${entry.id}`)}
      />
    </MemoryCard>
  );

  return (
    <div ref={panel} class="dialog-body" tabIndex={0}>
      <p class="quiet">{problem ?? <WithCode line={t("memoryAbout")} />}</p>
      {memory?.on === false && (
        <p class="blank">
          <WithCode line={t("memoryOff")} />
        </p>
      )}
      {memory?.on && memory.total === 0 && <p class="blank">{t("noMemories")}</p>}
      {KINDS.filter((kind) => entries.some((entry) => entry.kind === kind)).map((kind) => (
        <section key={kind} class="group" aria-labelledby={`memory-${kind}`}>
          <h3 id={`memory-${kind}`}>{t(`memories.${kind}`)}</h3>
          <ul class="cards">{entries.filter((entry) => entry.kind === kind).map(card)}</ul>
        </section>
      ))}
      {memory && memory.total > entries.length && (
        <p class="quiet">{t("newestMemories", { shown: entries.length, total: memory.total })}</p>
      )}
    </div>
  );
}
