import type { VNode } from "preact";
import type { PartyCard } from "../../wire.ts";
import { t } from "../lines.ts";
import { Avatar } from "../parts/avatar.tsx";

const sentences = new Intl.Segmenter(undefined, { granularity: "sentence" });

interface PickerProps {
  parties: PartyCard[];
  picked?: PartyCard;
  onPick: (party: PartyCard) => void;
}

export function PartyPicker({ parties, picked, onPick }: PickerProps): VNode {
  return (
    <div class="parties" role="group" aria-label={t("parties")}>
      {parties.map((party) => (
        <button
          type="button"
          class="party"
          aria-pressed={party.id === picked?.id}
          onClick={() => onPick(party)}
        >
          <b class="party-name">{party.name}</b>
          <span class="party-scene quiet">{sentences.segment(party.scene).containing(0)?.segment}</span>
          <span class="members">
            {party.members.map(({ name, icon, title }) => (
              <span class="member">
                <Avatar name={name} icon={icon} />
                <b>{name}</b> <span class="quiet">{title}</span>
              </span>
            ))}
          </span>
        </button>
      ))}
    </div>
  );
}
