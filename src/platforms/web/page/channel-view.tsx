import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { PartyCard } from "../wire.ts";
import { Composer } from "./composer/composer.tsx";
import { focusTextBox } from "./composer/text-box.tsx";
import { changeUnsent, useUnsent } from "./data/unsent.ts";
import { useHeads } from "./data/use-messages.ts";
import { t } from "./lines.ts";
import { useIsWorking } from "./messages/drafts.tsx";
import { Feed, useNotes } from "./messages/feed.tsx";
import { PartyPicker } from "./panels/party-picker.tsx";
import { Avatar } from "./parts/avatar.tsx";
import { closeDialog, openDialog } from "./parts/dialog.tsx";
import { Icon } from "./parts/icon.tsx";
import { WithCode } from "./parts/with-code.tsx";
import { rename } from "./sidebar.tsx";
import { TopBar, type ViewProps } from "./top-bar.tsx";

const PAGE = 40;
/** Stands in a line where a button is to go. */
const BUTTON_SLOT = "\ufffc";

export function ChannelView(props: ViewProps): VNode {
  const { home, channel, cast, where } = props;
  const [last, setLast] = useState(PAGE);
  const unsent = useUnsent(where);
  const isWorking = useIsWorking(where);
  const { value: heads } = useHeads(channel.id, last);
  const shown = heads?.filter((head) => !head.deleted || head.replies) ?? [];
  const more = heads !== undefined && heads.length >= last;
  const empty = useNotes(where).length + shown.length === 0 && !more && !isWorking;
  const [usual] = cast.parties;
  const party = cast.parties.find(({ id }) => id === unsent.party) ?? usual;
  // Until the parties are known, the picked one is taken to be among them.
  const picked = usual ? (party === usual ? undefined : party?.id) : unsent.party;

  function pick({ id }: PartyCard): void {
    changeUnsent(where, () => ({ party: id }));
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
          <p class="others">
            <WithCode line={t("otherFormats")} />
          </p>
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
        sentWith={{ topicBox: { party: picked } }}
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
