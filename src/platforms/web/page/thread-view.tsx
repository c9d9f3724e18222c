import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Face } from "../../../cast/cast.ts";
import { isRoomButton, roomButtons } from "../../../core/format/buttons.ts";
import type { CastCard, ChatMessage } from "../wire.ts";
import { Composer } from "./composer/composer.tsx";
import { focusTextBox } from "./composer/text-box.tsx";
import { send } from "./data/send.ts";
import { useThread } from "./data/use-messages.ts";
import { t } from "./lines.ts";
import { Buttons } from "./messages/buttons.tsx";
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

export function ThreadView(props: ViewProps): VNode {
  const { cast, where } = props;
  const { value: messages, problem } = useThread(where);
  const [answering, setAnswering] = useState<ChatMessage>();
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

  // The opener's buttons follow the room, and are repeated where they are in reach.
  const opener = messages.find(({ buttons }) => buttons?.length && buttons.every(isRoomButton));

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
      <Composer
        where={where}
        placeholder={t("replyPlaceholder")}
        personas={speakersFirst(speakers, cast.personas)}
        onSend={async (text, files) => {
          await send(where, { text, files, replyTo: answering?.id });
          setAnswering(undefined);
        }}
      >
        {answering ? (
          <span class="chip">
            <Icon name="reply" />
            <bdi>{t("replyingTo", { name: nameOf(answering) })}</bdi>
            <IconButton icon="close" label={t("cancelReply")} onClick={() => setAnswering(undefined)} />
          </span>
        ) : (
          <Buttons where={where} buttons={opener?.buttons ?? (speakers.size > 0 ? roomButtons() : [])} />
        )}
      </Composer>
    </>
  );
}
