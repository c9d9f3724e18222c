import { paragraphs, shorten } from "../../base/wording.ts";
import { labelOf, type Party, type Persona } from "../../cast/cast.ts";
import type { Scope } from "../../cast/saved.ts";
import type { Button } from "../../core/log/entry.ts";
import { t } from "./lines.ts";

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
  const gone =
    before?.members.filter(({ code }) => !party.members.some((member) => member.code === code)) ?? [];
  const isUnchanged = before?.id === party.id && same.length === party.members.length;
  return paragraphs(
    `**${party.name}** (\`${party.id}\`)${party.scene === before?.scene ? "" : `\n${party.scene}`}`.trim(),
    ...party.members.filter(isShown).map(cardText),
    same.length > 0 && t(isUnchanged ? "cast" : "asBefore", { names: same.map(labelOf) }),
    gone.length > 0 && t("gone", { names: gone.map(labelOf) }),
    party.openCast && t("openCast"),
  );
}

/** A button names the draft that it is under, so that nobody saves a cast that they have not seen. */
export const draftButtons = (number: number, scopes: Scope[], memory: boolean): Button[] => [
  ...scopes.map((scope) => ({ label: t(`saveButton.${scope}`), command: `save ${number} ${scope}` })),
  memory
    ? { label: t("memoryOffButton"), command: "party memory off" }
    : { label: t("memoryOnButton"), command: "party memory on" },
];
