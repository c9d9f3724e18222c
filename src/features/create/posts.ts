import { listOf, shorten } from "../../base/wording.ts";
import { labelOf, type Party, type Persona } from "../../cast/cast.ts";
import type { Scope } from "../../cast/saved.ts";
import type { Button } from "../../core/log/entry.ts";

export const SCOPE_WORDS: Record<Scope, string> = {
  channel: "for this channel",
  workspace: "for the workspace",
  me: "just for you",
};

const SAVE_LABELS: Record<Scope, string> = {
  channel: "Save for this channel",
  workspace: "Save for the workspace",
  me: "Save just for me",
};

function cardText(persona: Persona): string {
  const title = persona.title === persona.name ? "" : persona.title;
  const heading = `**${labelOf(persona)}**${title && `, ${title}`}`;
  const [first = "", ...rest] = persona.persona.split("\n").filter(Boolean);
  const points = rest.slice(0, 4).map((line) => `- ${shorten(line, 420)}`);
  return [heading, shorten(first, 420), ...points].join("\n");
}

/** The party as people read it. Of what `before` held already, only the names are repeated. */
export function draftText(party: Party, before?: Party): string {
  const isShown = (member: Persona): boolean =>
    !before?.members.some(({ code, persona }) => code === member.code && persona === member.persona);
  const same = party.members.filter((member) => !isShown(member));
  const gone = before?.members.filter(({ code }) => !party.members.some((member) => member.code === code));
  const paragraphs = [
    `**${party.name}** (\`${party.id}\`)${party.scene === before?.scene ? "" : `\n${party.scene}`}`.trim(),
    ...party.members.filter(isShown).map(cardText),
    same.length > 0 &&
      `${before?.id === party.id && same.length === party.members.length ? "Cast" : "As before"}: ${listOf(same.map(labelOf))}.`,
    gone?.length && `Gone: ${listOf(gone.map(labelOf))}.`,
    party.openCast && "The cast is open: others walk on as the talk needs them.",
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}

export const memoryQuestion = (memory: boolean): string =>
  memory
    ? "They will remember their earlier rooms in a channel. Should they start fresh each time instead?"
    : "Should they remember their earlier rooms in a channel? As it stands, they start fresh each time.";

/** A button names the draft that it is under, so that nobody saves a cast that they have not seen. */
export const draftButtons = (number: number, scopes: Scope[], memory: boolean): Button[] => [
  ...scopes.map((scope) => ({ label: SAVE_LABELS[scope], command: `save ${number} ${scope}` })),
  memory
    ? { label: "Start fresh each time", command: "party memory off" }
    : { label: "Remember rooms", command: "party memory on" },
];
