import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { ChannelMemory } from "../../wire.ts";
import { command } from "../data/send.ts";
import { aboutPath, report } from "../data/server.ts";
import { useLoaded } from "../data/use-loaded.ts";
import { t } from "../lines.ts";
import { closeDialog } from "../parts/dialog.tsx";
import { IconButton } from "../parts/icon.tsx";
import { Time } from "../parts/time.tsx";
import { WithCode } from "../parts/with-code.tsx";

export function MemoryPanel({ channel }: { channel: string }): VNode {
  const { value: memory, problem } = useLoaded<ChannelMemory>(aboutPath({ channel }, "memory"), {
    reloadOn: ({ type }) => type === "note" || type === "posted",
  });
  const panel = useRef<HTMLDivElement>(null);

  function forget(id: number): void {
    // The button that has the focus is about to go.
    panel.current?.focus({ preventScroll: true });
    command({ channel }, `forget ${id}`).catch((error: unknown) => {
      closeDialog();
      report(error);
    });
  }

  return (
    <div ref={panel} class="dialog-body" tabIndex={0}>
      <p class="quiet">{problem ?? <WithCode line={t("memoryAbout")} />}</p>
      {memory?.on === false && (
        <p class="blank">
          <WithCode line={t("memoryOff")} />
        </p>
      )}
      {memory?.on && memory.total === 0 && <p class="blank">{t("noMemories")}</p>}
      <ul class="cards">
        {memory?.entries.map(({ id, type, text, by, at }) => (
          <li key={id} class="card">
            <div>
              <p dir="auto">{text}</p>
              <div class="byline">
                <span class="tag">{type}</span>
                {by && <bdi>{by}</bdi>}
                <Time at={at} />
              </div>
            </div>
            <IconButton icon="trash" label={t("forget", { text })} onClick={() => forget(id)} />
          </li>
        ))}
      </ul>
      {memory && memory.total > memory.entries.length && (
        <p class="quiet">{t("newestMemories", { shown: memory.entries.length, total: memory.total })}</p>
      )}
    </div>
  );
}
