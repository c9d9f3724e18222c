import { z } from "zod";
import { isCalled, sameName, slugOf } from "../../base/names.ts";
import { Problem } from "../../base/problem.ts";
import { shorten } from "../../base/wording.ts";
import { type Catalog, labelOf, type Party, type Persona } from "../../cast/cast.ts";
import { MAX_MEMBERS } from "../../cast/schema.ts";
import { Card, freeCode, freeName, personaFrom, plainName } from "../../chat/card.ts";
import { isImpostor } from "../../core/log/room.ts";
import { t } from "./lines.ts";

/** Only what changes is written out, so a persona that nobody mentioned stays the same to the letter. */
export const Revision = z.object({
  name: z.string(),
  scene: z.string(),
  personas: z.array(z.object({ name: z.string(), replaces: z.string().catch(""), ...Card.shape })),
  invite: z.array(z.string()).catch([]),
  remove: z.array(z.string()).catch([]),
  open_cast: z.boolean().catch(false),
  memory: z.boolean().catch(false),
  say: z.string().catch(""),
});
type Revision = z.infer<typeof Revision>;

export interface RevisionContext {
  catalog: Catalog;
  people: { name: string }[];
  /** Words that a command would take for a verb. */
  verbs: string[];
  /** The id of the saved party that the draft is to replace. */
  replacing?: string;
}

/** The draft with a model's changes made, and a warning for each that could not be made as it stood. */
export function revise(
  draft: Party,
  revision: Revision,
  context: RevisionContext,
): { party: Party; warnings: string[] } {
  const warnings: string[] = [];
  const members = membersAfter(draft.members, revision, context, warnings);
  if (members.length === 0 && !revision.open_cast) throw new Problem(t("nobodyLeft"));
  if (members.length > MAX_MEMBERS) throw new Problem(t("tooMany", { most: MAX_MEMBERS }));

  const { catalog, verbs, replacing } = context;
  const isTaken = (name: string): boolean =>
    verbs.some((verb) => sameName(verb, name)) ||
    [name, slugOf(name)].some((token) => ![undefined, replacing].includes(catalog.findParty(token)?.id));
  const wanted = revision.name === draft.name ? draft.name : plainName(revision.name, 60) || draft.name;
  const name = replacing && wanted === draft.name ? wanted : freeName(wanted || t("unnamedParty"), isTaken);
  if (wanted && name !== wanted) warnings.push(t("partyNameTaken", { wanted, name }));

  // A saved party keeps its id, which its memory and schedules go by.
  const party = {
    ...draft,
    id: replacing ?? slugOf(name),
    name,
    scene: revision.scene === draft.scene ? draft.scene : shorten(revision.scene, 1_200) || draft.scene,
    members,
    memory: revision.memory,
    openCast: revision.open_cast,
  };
  return { party, warnings };
}

function membersAfter(
  before: Persona[],
  revision: Revision,
  { catalog, people }: RevisionContext,
  warnings: string[],
): Persona[] {
  const called = (token: string) => (persona: Persona) => isCalled(persona, token);
  const members = before.filter((member) => !revision.remove.some((token) => isCalled(member, token)));
  for (const guest of revision.invite.flatMap((token) => catalog.findPersona(token) ?? []))
    if (!members.some(({ code }) => code === guest.code)) members.push(guest);

  const rewritten = new Set<Persona>();
  for (const card of revision.personas) {
    const untouched = members.filter((member) => !rewritten.has(member));
    const old = untouched.find(called(card.replaces)) ?? untouched.find(called(card.name));
    const others = members.filter((member) => member !== old);

    let wanted = plainName(card.name) || plainName(card.title) || t("unnamedPersona");
    if (!(old && sameName(wanted, old.name)) && isImpostor(wanted, people)) {
      const instead =
        [old?.name, plainName(card.title)].find((name) => name && !isImpostor(name, people)) ??
        t("unnamedPersona");
      warnings.push(t("personsName", { wanted, name: instead }));
      wanted = instead;
    }
    const keeps = old && sameName(wanted, old.name) ? old : undefined;
    const name = keeps?.name ?? freeName(wanted, (tried) => others.some(called(tried)));
    const code =
      keeps?.code ??
      freeCode(name, (tried) => catalog.findPersona(tried) !== undefined || others.some(called(tried)));
    const namesake = keeps ? undefined : catalog.findPersona(name);
    if (namesake) {
      const other = `${labelOf(namesake)}${namesake.title && ` (${namesake.title})`}`;
      warnings.push(t("namesake", { name, other, code }));
    }

    const persona = { ...keeps, ...personaFrom(card, code, name) };
    rewritten.add(persona);
    members.splice(old ? members.indexOf(old) : members.length, old ? 1 : 0, persona);
  }
  return members;
}
