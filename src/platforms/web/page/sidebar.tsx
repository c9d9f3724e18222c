import type { VNode } from "preact";
import type { Channel, ChatMessage, Home, Conversation } from "../wire.ts";
import { goTo, hrefOf } from "./data/route.ts";
import { ask } from "./data/server.ts";
import { useHeads } from "./data/use-messages.ts";
import { t } from "./lines.ts";
import { Avatar } from "./parts/avatar.tsx";
import { askPerson, closeDialog } from "./parts/dialog.tsx";
import { Icon, IconButton } from "./parts/icon.tsx";

const RECENT_THREADS = 12;

export const titleOf = (head: ChatMessage | undefined): string =>
  head?.title ?? (head?.text.slice(0, 120) || t("untitledThread"));

const addChannel = (): void =>
  askPerson(t("newChannel"), {
    label: t("channelName"),
    field: "line",
    action: t("create"),
    submit: async (name) => goTo({ channel: (await ask<Channel>("POST", "/channels", { name })).id }),
  });

export const rename = (initial: string): void =>
  askPerson(t("yourName"), {
    label: t("yourNameLabel"),
    field: "line",
    initial,
    action: t("save"),
    submit: (name) => ask("PUT", "/name", { name }),
  });

function RecentThreads({ channel, thread }: Conversation): VNode {
  const { value: heads = [] } = useHeads(channel, RECENT_THREADS);
  const threads = heads.filter((head) => head.title !== undefined || head.replies).slice(-RECENT_THREADS);
  return (
    <ul class="threads">
      {threads.toReversed().map((head) => (
        <li key={head.id}>
          <a href={hrefOf(head)} aria-current={head.id === thread && "page"} onClick={closeDialog}>
            <bdi>{titleOf(head)}</bdi>
          </a>
        </li>
      ))}
    </ul>
  );
}

export function Sidebar({ home, where }: { home: Home; where: Conversation }): VNode {
  return (
    <nav class="sidebar" aria-label={t("channels")}>
      <p class="brand">
        <img src="/icon.svg" alt="" />
        Partyline
      </p>
      <div class="sidebar-heading">
        {t("channels")}
        <IconButton icon="plus" label={t("newChannel")} onClick={addChannel} />
      </div>
      <ul class="channels">
        {home.channels.map(({ id, name }) => (
          <li key={id}>
            <a
              href={hrefOf({ channel: id })}
              aria-current={id === where.channel && !where.thread && "page"}
              onClick={closeDialog}
            >
              <span class="quiet" aria-hidden="true">
                #
              </span>
              <bdi>{name}</bdi>
            </a>
            {id === where.channel && <RecentThreads {...where} />}
          </li>
        ))}
      </ul>
      <button
        type="button"
        class="me"
        aria-label={t("changeNameOf", { name: home.person.name })}
        onClick={() => rename(home.person.name)}
      >
        <Avatar name={home.person.name} />
        <bdi>{home.person.name}</bdi>
        <Icon name="edit" />
      </button>
    </nav>
  );
}
