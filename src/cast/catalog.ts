import { lastByKey } from "../base/lists.ts";
import { foldName } from "../base/names.ts";
import { shorten } from "../base/wording.ts";
import { agentsOf } from "./agents.ts";
import type { Catalog, FileProblem, Party, Persona } from "./cast.ts";
import { type Layer, mergeTables } from "./layer.ts";
import { t } from "./lines.ts";
import { partyOf, personaOf, PersonaIndex } from "./persona-index.ts";
import type { GroupEntry, MemberEntry } from "./schema.ts";
import type { Source } from "./sources.ts";

const INSTALLED = "installed";

const membersIn = (layers: Layer[]): MemberEntry[] => layers.flatMap((layer) => layer.members ?? []);
const groupsIn = (layers: Layer[]): GroupEntry[] => layers.flatMap((layer) => layer.groups ?? []);

/** Merges every layer, and only then works out who sits where. */
export function buildCatalog(builtIn: Source, added: Source): Catalog {
  const layers = [...builtIn.layers, ...added.layers];
  const settings = mergeTables(layers.map((layer) => layer.settings));
  const core = mergeTables(layers.map((layer) => layer.core));
  const ours = new Map(groupsIn(builtIn.layers).map((group) => [group.id, group]));
  const team = ours.get(INSTALLED);
  const agents = agentsOf(builtIn.layers, added.layers, team?.members?.map(String) ?? []);

  const index = new PersonaIndex();
  for (const agent of [...agents.installed, ...agents.guests]) index.add(agent);
  addMembers(index, builtIn.layers, added.layers);

  const find = (token: string): Persona | undefined => index.find(token);
  const installed: GroupEntry = {
    ...(agents.declared ? { name: team?.name, aliases: team?.aliases } : team),
    id: INSTALLED,
    members: agents.installed.map((agent) => agent.code),
    memory: settings.party_memory,
  };
  const rostered = layers.flatMap((layer) => layer.roster?.groups ?? []);
  const groups = lastByKey(
    [...ours.values(), installed, ...rostered, ...groupsIn(added.layers)],
    ({ id }) => id,
  );
  const parties = groups.map((group) => {
    const { mode, format, contrarian, aliases } = ours.get(group.id) ?? {};
    return partyOf({ mode, format, contrarian, aliases, ...group }, find);
  });
  const chosen = parties.find(({ id }) => id === settings.default_party);
  const personas = new Map(index.tokens.map(([token, persona]) => [foldName(token), persona]));
  return {
    parties,
    personas: index.personas,
    skills: lastByKey([...builtIn.skills, ...added.skills], (skill) => skill.name),
    problems: [...layers.flatMap((layer) => layer.problems), ...undefinedNames(added.layers, parties)],
    defaultParty: chosen ?? parties.find(({ id }) => id === INSTALLED) ?? partyOf(installed, find),
    mode: settings.party_mode ?? "session",
    facts: settings.persistent_facts ?? [],
    steps: {
      prepend: settings.activation_steps_prepend ?? [],
      append: settings.activation_steps_append ?? [],
      onComplete: [settings.on_complete ?? []].flat().filter(Boolean),
    },
    user: {
      name: core.user_name,
      language: core.communication_language,
      documentLanguage: core.document_output_language,
    },
    findParty: partyFinder(parties),
    findPersona: (name) => find(name) ?? personas.get(foldName(name)),
  };
}

function addMembers(index: PersonaIndex, builtIn: Layer[], added: Layer[]): void {
  const ours = new Map(membersIn(builtIn).map((member) => [member.code, member]));
  const seated = new Set(groupsIn(builtIn).flatMap((group) => group.members));
  const inParties = [...ours.values()].filter(({ code }) => seated.has(code));
  for (const member of lastByKey([...inParties, ...membersIn(added)], ({ code }) => code)) {
    const original = ours.get(member.code);
    if (member === original) index.offer(personaOf(member));
    // BMAD's own files restate these personas without probes, which would leave them mute offline.
    else index.overlay(original?.name === member.name ? { probes: original?.probes, ...member } : member);
  }
  // Built-in personas who sit in no party have everyday codes, such as `qa`, so they give way to anyone a team defines.
  for (const member of ours.values()) if (!seated.has(member.code)) index.offer(personaOf(member));
}

/** What lists tell people to type for a party. The default one's id is BMAD's, and means nothing to them. */
export const typedName = (catalog: Catalog, { id, aliases }: Party): string =>
  (id === INSTALLED ? aliases.find((alias) => catalog.findParty(alias)?.id === id) : undefined) ?? id;

/** An id counts before a name, and a name before an alias. */
export function partyFinder(parties: Party[]): Catalog["findParty"] {
  const exact = new Map(parties.map((party) => [party.id, party]));
  const folded = new Map([
    ...parties.flatMap((party) => party.aliases.map((alias) => [foldName(alias), party] as const)),
    ...parties.map((party) => [foldName(party.name), party] as const),
    ...parties.map((party) => [foldName(party.id), party] as const),
  ]);
  return (name) => exact.get(name) ?? folded.get(foldName(name));
}

/** Warns of members and a default party that no layer defines. */
export function undefinedNames(layers: Layer[], parties: Party[]): FileProblem[] {
  const files = new Map(
    layers.flatMap(({ file, groups, roster }) =>
      (groups ?? roster?.groups ?? []).map(({ id }) => [id, file]),
    ),
  );
  const warnings = parties.flatMap(({ id, unresolved }) => {
    const file = files.get(id);
    if (!file || unresolved.length === 0) return [];
    const names = unresolved.map((token) => `"${shorten(token, 60)}"`);
    return { file, message: t("party.unresolved", { id, names }) };
  });
  const last = layers.findLast((layer) => layer.settings?.default_party !== undefined);
  const wanted = last?.settings?.default_party;
  if (last && wanted && !parties.some(({ id }) => id === wanted)) {
    warnings.push({
      file: last.file,
      message: `default_party "${shorten(wanted, 60)}" is no party: use a group's exact id.`,
    });
  }
  return warnings.map((warning) => ({ ...warning, severity: "warning" }));
}
