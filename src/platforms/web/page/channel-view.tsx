import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { mentionPositions, speechOf } from "../../../base/mentions.ts";
import { COMMAND_PREFIX, type PartyCard } from "../wire.ts";
import { Composer } from "./composer/composer.tsx";
import { focusTextBox } from "./composer/text-box.tsx";
import { send } from "./data/send.ts";
import { useHeads } from "./data/use-messages.ts";
import { t } from "./lines.ts";
import { Feed, useNotes } from "./messages/feed.tsx";
import { PartyPicker } from "./panels/party-picker.tsx";
import { Avatar } from "./parts/avatar.tsx";
import { closeDialog, openDialog } from "./parts/dialog.tsx";
import { Icon } from "./parts/icon.tsx";
import { rename } from "./sidebar.tsx";
import { TopBar, type ViewProps } from "./top-bar.tsx";

const PAGE = 40;
/** Stands in a line where a button is to go. */
const BUTTON_SLOT = "\ufffc";

/** Words that call nobody would get no answer, so they become the topic of a room. */
function addressed(text: string, party: PartyCard | undefined): string {
  if (COMMAND_PREFIX.test(text) || /^\s*(\/\/|[@＠])/.test(text)) return text;
  if (!party && mentionPositions(speechOf(text)).length > 0) return text;
  // A code fence or a list only works at the start of a line.
  return `@Party${party ? ` ${party.id}:` : ""}${/^\s*(```|~~~|[-*>#] )/.test(text) ? "\n" : " "}${text}`;
}

export function ChannelView(props: ViewProps): VNode {
  const { home, channel, cast, where } = props;
  const [last, setLast] = useState(PAGE);
  const [picked, setPicked] = useState<PartyCard>();
  const { value: heads } = useHeads(channel.id, last);
  const shown = heads?.filter((head) => !head.deleted || head.replies) ?? [];
  const more = heads !== undefined && heads.length >= last;
  const empty = useNotes(where).length + shown.length === 0 && !more;
  const party = picked ?? cast.parties[0];

  function pick(party: PartyCard): void {
    setPicked(party);
    closeDialog();
    // A dialog that closes gives the focus back to its button first.
    requestAnimationFrame(focusTextBox);
  }
  const [beforeName, afterName] = t("welcome", { name: BUTTON_SLOT }).split(BUTTON_SLOT);
  const picker = <PartyPicker parties={cast.parties} picked={party} onPick={pick} />;

  return (
    <>
      <TopBar {...props} title={`#${channel.name}`} />
      {heads && empty ? (
        <section class="welcome" aria-labelledby="welcome">
          <h2 id="welcome">{t("welcomeTitle")}</h2>
          <p>
            {beforeName}
            <button
              type="button"
              class="link"
              title={t("changeName")}
              onClick={() => rename(home.person.name)}
            >
              {home.person.name}
            </button>
            {afterName}
          </p>
          {picker}
        </section>
      ) : (
        <Feed
          where={where}
          messages={shown}
          onEarlier={more ? () => setLast(heads.length + PAGE) : undefined}
        />
      )}
      <Composer
        where={where}
        placeholder={t("topicPlaceholder")}
        personas={cast.personas}
        onSend={(text, files) =>
          send(where, {
            text: addressed(text, picked?.id === cast.parties[0]?.id ? undefined : picked),
            files,
          })
        }
      >
        {party && (
          <button
            type="button"
            class="chip party-chip"
            aria-label={t("pickAnotherParty", { name: party.name })}
            onClick={() => openDialog(t("pickParty"), "wide", <div class="dialog-body">{picker}</div>)}
          >
            <span class="faces">
              {party.members.slice(0, 5).map((member) => (
                <Avatar {...member} />
              ))}
            </span>
            <bdi>{party.name}</bdi>
            <Icon name="down" />
          </button>
        )}
      </Composer>
    </>
  );
}
