import { stringify } from "smol-toml";
import { slugOf } from "../base/names.ts";
import type { Party, Persona } from "./cast.ts";
import type { GroupEntry, MemberEntry } from "./schema.ts";

const HEADING =
  "# Import this file in chat, add it to PARTY_PATH, or merge it into _bmad/custom/bmad-party-mode.toml.";

/** A party file that stands alone. BMAD reads it, and passes over the keys that are ours. */
export function exportParty(party: Party): string {
  const tokens = [...party.members.map((member) => member.code), ...party.unresolved];
  const group: GroupEntry = {
    id: party.id,
    name: party.name,
    scene: party.scene || undefined,
    members: tokens,
    memory: party.memory,
    mode: party.mode,
    format: party.format,
    aliases: party.aliases.length > 0 ? party.aliases : undefined,
    contrarian: party.contrarian || undefined,
    open_cast: (party.openCast && tokens.length > 0) || undefined,
  };
  const members = party.members.length > 0 ? party.members.map(entryOf) : undefined;
  return `${HEADING}\n\n${stringify({ workflow: { party_groups: [group], party_members: members } })}`;
}

function entryOf(member: Persona): MemberEntry {
  const { code, name, icon, title, persona, capabilities, model, probes, avatar } = member;
  return {
    code,
    name,
    icon,
    title,
    persona,
    capabilities,
    model,
    probes,
    avatar,
    greeting: member.agent?.greeting,
  };
}

export function partyFile(party: Party): { name: string; text: string } {
  const stem = slugOf(party.id).replace(/[^\p{L}\p{M}\p{N}-]/gu, "");
  return { name: `${stem.slice(0, 80) || "party"}.toml`, text: exportParty(party) };
}
