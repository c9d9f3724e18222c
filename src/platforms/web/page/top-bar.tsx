import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { type Channel, FIRST_CHANNEL, type Home, type Spot } from "../wire.ts";
import { goTo, hrefOf } from "./data/route.ts";
import { ask, pathOf } from "./data/server.ts";
import { CostSoFar } from "./panels/cost.tsx";
import { MemoryPanel } from "./panels/memory.tsx";
import { RecordsPanel } from "./panels/records.tsx";
import { askPerson, openDialog } from "./parts/dialog.tsx";
import { Icon, IconButton } from "./parts/icon.tsx";
import { Sidebar } from "./sidebar.tsx";

function destroy(spot: Spot, what: string): void {
  askPerson(`Delete this ${what}?`, {
    label: `Its messages${spot.thread ? " are" : ", memory, records and schedules are"} erased for good.`,
    action: "Delete",
    async submit() {
      await ask("DELETE", pathOf(spot));
      goTo({ channel: spot.thread ? spot.channel : FIRST_CHANNEL });
    },
  });
}

const explainOffline = (): void =>
  openDialog(
    "The offline voice",
    "form",
    <div class="dialog-body">
      <p>
        No model is connected. Each persona only asks the questions on its own card that best fit your words,
        and gives no verdict.
      </p>
      <p>
        For the real thing, put <code>ANTHROPIC_API_KEY</code> in <code>.env</code> or run{" "}
        <code>partyline setup</code>, then start Partyline again.
      </p>
    </div>,
  );

export function TopBar({
  home,
  channel,
  spot,
  title,
}: {
  home: Home;
  channel: Channel;
  spot: Spot;
  title: string;
}): VNode {
  const what = spot.thread ? "thread" : "channel";
  useEffect(() => void (document.title = `${title} · Partyline`), [title]);
  return (
    <header class="top-bar">
      <IconButton
        class="menu"
        icon="menu"
        label="Channels"
        onClick={() => openDialog("Partyline", "drawer", <Sidebar home={home} spot={spot} />)}
      />
      <div class="titles">
        <h1 dir="auto">{title}</h1>
        <div class="byline">
          {spot.thread && (
            <a href={hrefOf({ channel: channel.id })} aria-label={`Back to #${channel.name}`}>
              <Icon name="back" />#{channel.name}
            </a>
          )}
          {home.offline ? (
            <button type="button" class="offline" onClick={explainOffline}>
              Offline voice
            </button>
          ) : (
            <CostSoFar spot={spot} />
          )}
        </div>
      </div>
      <button
        type="button"
        class="tool"
        onClick={() =>
          openDialog(`Memory of #${channel.name}`, "sheet", <MemoryPanel channel={channel.id} />)
        }
      >
        <Icon name="memory" />
        <span>Memory</span>
      </button>
      <button
        type="button"
        class="tool"
        onClick={() =>
          openDialog(`Records of #${channel.name}`, "sheet", <RecordsPanel channel={channel.id} />)
        }
      >
        <Icon name="file" />
        <span>Records</span>
      </button>
      {(spot.thread ?? channel.id !== FIRST_CHANNEL) && (
        <IconButton icon="trash" label={`Delete ${what}`} onClick={() => destroy(spot, what)} />
      )}
    </header>
  );
}
