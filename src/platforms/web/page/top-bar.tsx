import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { type Cast, type Channel, FIRST_CHANNEL, type Home } from "../wire.ts";
import { hrefOf, type Route } from "./data/route.ts";
import { askToDelete } from "./deleting.tsx";
import { t } from "./lines.ts";
import { CostSoFar } from "./panels/cost.tsx";
import { MemoryPanel } from "./panels/memory.tsx";
import { RecordsPanel } from "./panels/records.tsx";
import { openDialog } from "./parts/dialog.tsx";
import { Icon, IconButton } from "./parts/icon.tsx";
import { WithCode } from "./parts/with-code.tsx";
import { Sidebar } from "./sidebar.tsx";

const explainOffline = ({ setupCommand }: Home): void =>
  openDialog(
    t("offlineTitle"),
    "form",
    <div class="dialog-body">
      <p>{t("offlineAbout")}</p>
      <p>
        <WithCode line={t("offlineFix", { command: setupCommand })} />
      </p>
    </div>,
  );

/** What every view of a conversation is given. */
export interface ViewProps {
  home: Home;
  channel: Channel;
  where: Route;
  cast: Cast;
}

export function TopBar({ home, channel, where, title }: ViewProps & { title: string }): VNode {
  const what = where.thread ? "thread" : "channel";
  useEffect(() => void (document.title = `${title} · Partyline`), [title]);
  const showPanel = (name: "memoryOf" | "recordsOf", Panel: typeof MemoryPanel): void =>
    openDialog(t(name, { channel: channel.name }), "sheet", <Panel channel={channel.id} />);
  return (
    <header class="top-bar">
      <IconButton
        class="menu"
        icon="menu"
        label={t("channels")}
        onClick={() => openDialog("Partyline", "drawer", <Sidebar home={home} where={where} />)}
      />
      <div class="titles">
        <h1 dir="auto">{title}</h1>
        <div class="byline">
          {where.thread && (
            <a href={hrefOf({ channel: channel.id })} aria-label={t("backTo", { channel: channel.name })}>
              <Icon name="back" />#{channel.name}
            </a>
          )}
          {home.offline ? (
            <button type="button" class="offline" onClick={() => explainOffline(home)}>
              {t("offline")}
            </button>
          ) : (
            <CostSoFar where={where} />
          )}
        </div>
      </div>
      <button type="button" class="tool" onClick={() => showPanel("memoryOf", MemoryPanel)}>
        <Icon name="memory" />
        <span>{t("memory")}</span>
      </button>
      <button type="button" class="tool" onClick={() => showPanel("recordsOf", RecordsPanel)}>
        <Icon name="file" />
        <span>{t("records")}</span>
      </button>
      {(where.thread ?? channel.id !== FIRST_CHANNEL) && (
        <IconButton icon="trash" label={t(`delete.${what}`)} onClick={() => askToDelete(where, home)} />
      )}
    </header>
  );
}
