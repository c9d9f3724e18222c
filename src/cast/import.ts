import { basename } from "node:path";
import { textOf } from "../base/decode.ts";
import { lastByKey } from "../base/lists.ts";
import { slugOf } from "../base/names.ts";
import { Problem } from "../base/problem.ts";
import { listOf, shorten } from "../base/wording.ts";
import { agentPersona, agentsOf } from "./agents.ts";
import { readCard } from "./card.ts";
import type { Catalog, FileProblem, Party, Persona } from "./cast.ts";
import { undefinedNames } from "./catalog.ts";
import { brokenLayer, checkSize, type Layer, mergeTables } from "./layer.ts";
import { t } from "./lines.ts";
import { partyOf, personaOf, PersonaIndex } from "./persona-index.ts";
import type { AgentEntry, MemberEntry } from "./schema.ts";
import { MAX_PROBLEMS, readToml } from "./toml-file.ts";

export interface Imported {
  /** Everyone whom the file defines, in a party or not. */
  personas: Persona[];
  parties: Party[];
  problems: FileProblem[];
}

type Find = (token: string) => Persona | undefined;

/**
 * Reads a party file, an agent file or a Character Card that someone attached. It never touches the disk.
 * Members that the file names but does not define are taken from `catalog`. A persona keeps its model only
 * if `allowsModel` passes it, since a file must not pick what its sender could not.
 */
export function importFile(
  bytes: Uint8Array,
  name: string,
  catalog?: Catalog,
  allowsModel: (model: string) => boolean = () => false,
): Imported {
  const layer = layerOf(bytes, basename(name));
  const known: Find = (token) => catalog?.findPersona(token);
  const index = new PersonaIndex();
  const { installed, guests } = agentsOf([], [{ ...layer, agent: undefined }], []);
  for (const agent of [...installed, ...guests, ...agentIn(layer, known)]) index.add(agent);
  for (const entry of lastByKey(layer.members ?? [], ({ code }) => code)) {
    index.add(personaOf(entry, baseOf(entry, index.find(entry.code) ?? known(entry.code))));
  }
  const { personas } = index;
  const refused = personas.filter(
    ({ code, model }) => model && !allowsModel(model) && known(code)?.model !== model,
  );
  for (const persona of refused) delete persona.model;
  const byCode = new Map(personas.map((persona) => [persona.code, persona]));
  const find: Find = (token) => {
    const found = index.find(token) ?? known(token);
    return found && (byCode.get(found.code) ?? found);
  };
  const groups = lastByKey([...(layer.roster?.groups ?? []), ...(layer.groups ?? [])], ({ id }) => id);
  const parties = groups.map((group) => partyOf(group, find));
  const problems = [
    ...layer.problems,
    ...undefinedNames([{ ...layer, settings: undefined }], parties).slice(0, MAX_PROBLEMS),
    ...leftOut(layer, refused),
  ];
  if (personas.length + parties.length === 0 && layer.problems.length === 0) {
    const message = t("import.nobody");
    problems.push({ file: layer.file, message, severity: "error" });
  }
  return { personas, parties, problems };
}

function layerOf(bytes: Uint8Array, file: string): Layer {
  try {
    checkSize(file, bytes.length);
    if (/\.(json|png)$/i.test(file)) return readCard(bytes, file);
    if (/\.(toml|txt)$/i.test(file))
      return readToml(textOf(bytes), file, file === "roster.toml" ? "roster" : "any");
    return brokenLayer(file, t("import.wrongKind"));
  } catch (error) {
    if (error instanceof Problem) return brokenLayer(file, error.message);
    throw error;
  }
}

/** A whole persona whose code only resembles someone's name is a new one; a partial entry changes them. */
function baseOf(entry: MemberEntry, found?: Persona): Persona | undefined {
  const whole = entry.name !== undefined && entry.persona !== undefined;
  return whole && found?.code !== entry.code ? undefined : found;
}

const isProse = (fact: string): boolean => !/^\s*(file|skill):/.test(fact);

function agentIn({ agent }: Layer, known: Find): Persona[] {
  if (!agent) return [];
  const base = agent.shipped ? undefined : known(agent.code);
  const own = { ...agent.entry, persistent_facts: agent.entry.persistent_facts?.filter(isProse) };
  const { prepend: activation_steps_prepend, append: activation_steps_append, menu } = base?.agent ?? {};
  const entry = mergeTables<AgentEntry>([
    base,
    { activation_steps_prepend, activation_steps_append, menu },
    own,
  ]);
  return [agentPersona(base?.code ?? (agent.shipped ? slugOf(own.name ?? "agent") : agent.code), entry)];
}

function leftOut({ file, settings = {}, agent }: Layer, refusedModels: Persona[]): FileProblem[] {
  const keys = Object.keys(settings).join(", ");
  const messages = [
    refusedModels.length > 0 &&
      t("import.models", { names: shorten(listOf(refusedModels.map(({ name }) => name)), 200) }),
    keys && t("import.settings", { keys }),
    agent?.entry.persistent_facts?.some((fact) => !isProse(fact)) && t("import.facts"),
  ];
  return messages.flatMap((message) => (message ? { file, message, severity: "warning" } : []));
}
