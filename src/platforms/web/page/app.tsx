import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Cast, Home } from "../wire.ts";
import { ChannelView } from "./channel-view.tsx";
import { useCell } from "./data/cell.ts";
import { pageLanguage, showLanguage } from "./data/language.ts";
import { reconnecting } from "./data/live.ts";
import { route } from "./data/route.ts";
import { aboutPath, lockedOut, lastProblem } from "./data/server.ts";
import { useLoaded } from "./data/use-loaded.ts";
import { t } from "./lines.ts";
import { Announcer } from "./messages/announcer.tsx";
import { ownName } from "./messages/row.tsx";
import { Dialog } from "./parts/dialog.tsx";
import { IconButton } from "./parts/icon.tsx";
import { WithCode } from "./parts/with-code.tsx";
import { Sidebar } from "./sidebar.tsx";
import { ThreadView } from "./thread-view.tsx";
import type { ViewProps } from "./top-bar.tsx";

const NO_CAST: Cast = { parties: [], personas: [] };

function InChannel({ home, channel, where }: Omit<ViewProps, "cast">): VNode {
  // Parties are made, changed and deleted by commands, and the host answers each.
  const { value: cast = NO_CAST } = useLoaded<Cast>(aboutPath({ channel: channel.id }, "cast"), {
    reloadOn: (event) =>
      event.type === "note" || (event.type === "posted" && !event.message.author && !event.message.speaker),
  });
  const isLoaded = cast !== NO_CAST;
  useEffect(() => void (isLoaded && showLanguage(cast.language)), [isLoaded, cast.language]);
  const props = { home, channel, where, cast };
  return where.thread ? <ThreadView key={where.thread} {...props} /> : <ChannelView {...props} />;
}

function Banners(): VNode {
  const problem = useCell(lastProblem);
  const lost = useCell(reconnecting);
  return (
    <div class="banners">
      <div role="status">{lost && <p class="banner">{t("reconnecting")}</p>}</div>
      <div role="alert">
        {problem && (
          <p class="banner failed">
            <span>
              <WithCode line={problem} />
            </span>
            <IconButton icon="close" label={t("dismiss")} onClick={() => lastProblem.set("")} />
          </p>
        )}
      </div>
    </div>
  );
}

const LockedOut = (): VNode => (
  <main class="locked-out">
    <img src="/icon.svg" alt="" />
    <h1>{t("needsToken")}</h1>
    <p>{t("openWholeAddress")}</p>
  </main>
);

export function App(): VNode | null {
  useCell(pageLanguage);
  const where = useCell(route);
  const { value: home } = useLoaded<Home>("/home", { reloadOn: ({ type }) => type === "home" });
  if (useCell(lockedOut)) return <LockedOut />;
  if (!home) return null;
  ownName.set(home.person.name);
  const channel = home.channels.find(({ id }) => id === where.channel);
  return (
    <div class="app">
      <Sidebar home={home} where={where} />
      <main>
        {channel ? (
          <InChannel key={channel.id} home={home} channel={channel} where={where} />
        ) : (
          <p class="blank">
            {t("channelGone")} <a href="#/">{t("goToFirstChannel")}</a>
          </p>
        )}
        <Banners />
        <Announcer />
      </main>
      <Dialog />
    </div>
  );
}
