import type { VNode } from "preact";
import type { Cast, Channel, Home } from "../wire.ts";
import { ChannelView } from "./channel-view.tsx";
import { useCell } from "./data/cell.ts";
import { reconnecting } from "./data/live.ts";
import { type Route, route } from "./data/route.ts";
import { aboutPath, lockedOut, trouble } from "./data/server.ts";
import { useLoaded } from "./data/use-loaded.ts";
import { Announcer } from "./messages/announcer.tsx";
import { Dialog } from "./parts/dialog.tsx";
import { IconButton } from "./parts/icon.tsx";
import { Sidebar } from "./sidebar.tsx";
import { ThreadView } from "./thread-view.tsx";

const NO_CAST: Cast = { parties: [], personas: [] };

function InChannel({ home, channel, spot }: { home: Home; channel: Channel; spot: Route }): VNode {
  // Parties are made, changed and deleted by commands, and the host answers each.
  const { value: cast = NO_CAST } = useLoaded<Cast>(aboutPath({ channel: channel.id }, "cast"), {
    reloadOn: (event) =>
      event.type === "note" || (event.type === "posted" && !event.message.author && !event.message.speaker),
  });
  const props = { home, channel, cast };
  return spot.thread ? <ThreadView key={spot.thread} {...props} spot={spot} /> : <ChannelView {...props} />;
}

function Banners(): VNode {
  const problem = useCell(trouble);
  const lost = useCell(reconnecting);
  return (
    <div class="banners">
      <div role="status">
        {lost && <p class="banner">Partyline is not running. This page carries on when it is back.</p>}
      </div>
      <div role="alert">
        {problem && (
          <p class="banner failed">
            {problem}
            <IconButton icon="close" label="Dismiss" onClick={() => trouble.set("")} />
          </p>
        )}
      </div>
    </div>
  );
}

const LockedOut = (): VNode => (
  <main class="locked-out">
    <img src="/icon.svg" alt="" />
    <h1>This room needs its token</h1>
    <p>
      Open the whole address that <code>partyline start</code> printed in your terminal.
    </p>
  </main>
);

export function App(): VNode | null {
  const spot = useCell(route);
  const { value: home } = useLoaded<Home>("/home", { reloadOn: ({ type }) => type === "home" });
  if (useCell(lockedOut)) return <LockedOut />;
  if (!home) return null;
  const channel = home.channels.find(({ id }) => id === spot.channel);
  return (
    <div class="app">
      <Sidebar home={home} spot={spot} />
      <main>
        {channel ? (
          <InChannel key={channel.id} home={home} channel={channel} spot={spot} />
        ) : (
          <p class="blank">
            That channel is no longer here. <a href="#/">Go to the first one.</a>
          </p>
        )}
        <Banners />
        <Announcer />
      </main>
      <Dialog />
    </div>
  );
}
