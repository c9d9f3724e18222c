import type { ComponentChildren, VNode } from "preact";
import { HOST_NAME } from "../../../../core/log/room.ts";
import { type ChatMessage, OWNER_ID } from "../../wire.ts";
import { Cell } from "../data/cell.ts";
import { t } from "../lines.ts";
import { Avatar, HostAvatar, hueOf } from "../parts/avatar.tsx";
import { Time } from "../parts/time.tsx";

type Voice = Pick<ChatMessage, "author" | "speaker">;

/** The reader's name as it is now, which their earlier messages show too. */
export const ownName = new Cell("");

export const nameOf = ({ author, speaker }: Voice): string =>
  author?.id === OWNER_ID ? ownName.value : (author?.name ?? speaker?.name ?? HOST_NAME);

interface RowProps extends Voice {
  id?: string;
  at?: number;
  class?: string;
  remark?: string;
  /** It carries on from the row above, so only a screen reader needs the name again. */
  continues?: boolean;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

/** The frame that messages, notes and drafts share. */
export function Row(props: RowProps): VNode {
  const { author, speaker, at, remark, continues, actions } = props;
  const name = nameOf(props);
  return (
    <article id={props.id} class={`row ${continues ? "continues" : ""} ${props.class ?? ""}`}>
      {!continues && (author || speaker ? <Avatar name={name} icon={speaker?.icon} /> : <HostAvatar />)}
      <div class="row-body">
        <div class={continues ? "unseen" : "byline"}>
          <bdi class={speaker ? "name tinted" : "name"} style={hueOf(name)}>
            {name}
          </bdi>
          {!author && <span class="tag">{speaker ? t("personaTag") : t("hostTag")}</span>}
          {at !== undefined && <Time at={at} />}
          {remark && <span>{remark}</span>}
        </div>
        {props.children}
      </div>
      {actions && <div class="row-actions">{actions}</div>}
    </article>
  );
}
