import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { language } from "../../../../base/catalogue.ts";
import { type ChatMessage, OWNER_ID } from "../../wire.ts";
import { hrefOf } from "../data/route.ts";
import { ask, messagePath } from "../data/server.ts";
import { t } from "../lines.ts";
import { askPerson } from "../parts/dialog.tsx";
import { Icon, IconButton } from "../parts/icon.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { Buttons } from "./buttons.tsx";
import { FileCard } from "./files.tsx";
import { nameOf, ownName, Row } from "./row.tsx";

interface MessageProps {
  message: ChatMessage;
  continues?: boolean;
  /** A link led here. */
  marked?: boolean;
  /** Absent in a channel, where a reply means opening the thread. */
  onReply?: (message: ChatMessage) => void;
}

const edit = (message: ChatMessage): void =>
  askPerson(t("editMessage"), {
    label: t("message"),
    field: "text",
    initial: message.text,
    action: t("save"),
    submit: (text) => ask("PUT", messagePath(message), { text }),
  });

const erase = (message: ChatMessage): void =>
  askPerson(t("deleteMessageQuestion"), {
    label: t("deleteMessageWarning"),
    action: t("delete"),
    submit: () => ask("DELETE", messagePath(message)),
  });

function Actions({ message, onReply }: MessageProps): VNode {
  return (
    <>
      {onReply && message.speaker && (
        <IconButton
          icon="reply"
          label={t("replyTo", { name: nameOf(message) })}
          onClick={() => onReply(message)}
        />
      )}
      {message.author?.id === OWNER_ID && (
        <IconButton icon="edit" label={t("editMessage")} onClick={() => edit(message)} />
      )}
      <IconButton icon="trash" label={t("deleteMessage")} onClick={() => erase(message)} />
    </>
  );
}

function draw(props: MessageProps): VNode {
  const { message, continues, marked, onReply } = props;
  const { id, author, speaker, at, text, replies, deleted } = message;
  const threadLink = !onReply && (
    <a class="thread-link" href={hrefOf(message)}>
      <Icon name="reply" />
      {replies ? t("replies", { count: replies }) : t("openThread")}
    </a>
  );
  if (deleted) {
    return (
      <article id={id} class="row continues deleted">
        <div class="row-body">
          <p>{t("messageDeleted")}</p>
          {threadLink}
        </div>
      </article>
    );
  }
  return (
    <Row
      {...{ id, author, speaker, at, continues }}
      class={marked ? "marked" : undefined}
      remark={author && message.edited ? t("edited") : undefined}
      actions={<Actions {...props} />}
    >
      <Markdown text={text} />
      {message.files.map((file, index) => (
        <FileCard {...file} path={`${messagePath(message)}/files/${index}`} />
      ))}
      <Buttons where={message} buttons={message.buttons} />
      {threadLink}
    </Row>
  );
}

/** Drawn again only when it changes, so a long thread costs nothing while a new turn comes in. */
export const Message = (props: MessageProps): VNode =>
  useMemo(() => draw(props), [props.message, props.continues, props.marked, language(), ownName.value]);
