import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Face } from "../../../cast/cast.ts";
import { isRoomButton, reopenButton, roomButtons } from "../../../core/format/buttons.ts";
import type { Button } from "../../../core/log/entry.ts";
import type { CastCard, ChatMessage, RoomState } from "../wire.ts";
import { Composer } from "./composer/composer.tsx";
import { focusTextBox } from "./composer/text-box.tsx";
import { isSameConversation } from "./data/route.ts";
import { pathOf } from "./data/server.ts";
import { changeUnsent, useUnsent } from "./data/unsent.ts";
import { useLoaded } from "./data/use-loaded.ts";
import { useThread } from "./data/use-messages.ts";
import { t } from "./lines.ts";
import { Buttons } from "./messages/buttons.tsx";
import { useIsWorking } from "./messages/drafts.tsx";
import { Feed } from "./messages/feed.tsx";
import { nameOf } from "./messages/row.tsx";
import { Icon, IconButton } from "./parts/icon.tsx";
import { titleOf } from "./sidebar.tsx";
import { TopBar, type ViewProps } from "./top-bar.tsx";

/** Only the end of a thread is drawn at first, and this many more each time the reader nears the top. */
const PAGE = 40;

/** Those who have spoken may have been made up in this room, and so have no card. */
function speakersFirst(speakers: Map<string, Face>, cards: CastCard[]): CastCard[] {
  const here = [...speakers.values()].map(
    (face) => cards.find(({ code }) => code === face.code) ?? { ...face, title: "" },
  );
  return [...here, ...cards.filter(({ code }) => !speakers.has(code))];
}

/** The opener's buttons follow the room, and are repeated where they are in reach. */
function buttonsFor(messages: ChatMessage[], status: RoomState["status"], isAtWork: boolean): Button[] {
  if (status !== "open") return status === "ended" ? [reopenButton()] : [];
  const opener = messages.findLast(({ buttons }) => buttons?.length && buttons.every(isRoomButton));
  return opener?.buttons ?? roomButtons({ hasTalk: messages.some(({ speaker }) => speaker), isAtWork });
}

export function ThreadView(props: ViewProps): VNode {
  const { cast, where } = props;
  const { value: messages, problem } = useThread(where);
  const { value: room } = useLoaded<RoomState>(`${pathOf(where)}/room`, {
    // Whatever ends or reopens a room is work.
    reloadOn: (event) => event.type === "working" && isSameConversation(event, where),
  });
  // As under the host's answer to "help", where plain words would otherwise be heard by nobody.
  const hasNoRoom = room !== undefined && room.status === undefined;
  const isWorking = useIsWorking(where);
  const { replyTo } = useUnsent(where);
  const answering = messages?.find(({ id, deleted }) => id === replyTo && !deleted);
  const setAnswering = (message?: ChatMessage): void => changeUnsent(where, () => ({ replyTo: message?.id }));
  const [earliest, setEarliest] = useState<number>();
  const bar = <TopBar {...props} title={titleOf(messages?.[0])} />;
  if (!messages?.length) {
    return (
      <>
        {bar}
        {(messages ?? problem) && <p class="blank">{problem ?? t("threadDeleted")}</p>}
      </>
    );
  }

  const linked = messages.findIndex(({ id }) => id === where.message);
  const first = Math.max(0, Math.min(earliest ?? messages.length - PAGE, linked < 0 ? Infinity : linked));
  // Fixed from now on, so that a new message does not take away the one being read.
  if (first !== earliest) setEarliest(first);
  const speakers = new Map(
    messages.flatMap(({ speaker }) => (speaker ? [[speaker.code, speaker] as const] : [])),
  );

  function onReply(message: ChatMessage): void {
    setAnswering(message);
    focusTextBox();
  }

  return (
    <>
      {bar}
      <Feed
        where={where}
        messages={messages.slice(first)}
        onEarlier={first > 0 ? () => setEarliest(first - PAGE) : undefined}
        onReply={onReply}
      />
      <div class="room-state" role="status">
        {room?.status && room.status !== "open" && <p>{t(`room.${room.status}`)}</p>}
      </div>
      <Composer
        where={where}
        placeholder={t(
          room?.status === "ended" ? "endedPlaceholder" : hasNoRoom ? "topicPlaceholder" : "replyPlaceholder",
        )}
        personas={speakersFirst(speakers, cast.personas)}
        sentWith={{ replyTo: answering?.id, topicBox: hasNoRoom ? {} : undefined }}
      >
        {answering ? (
          <span class="chip">
            <Icon name="reply" />
            <bdi>{t("replyingTo", { name: nameOf(answering) })}</bdi>
            <IconButton icon="close" label={t("cancelReply")} onClick={() => setAnswering(undefined)} />
          </span>
        ) : (
          <Buttons where={where} buttons={buttonsFor(messages, room?.status, isWorking)} />
        )}
      </Composer>
    </>
  );
}
