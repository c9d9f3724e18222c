import { lastByKey } from "../base/lists.ts";

export const MODES = ["session", "subagent", "auto", "agent-team"] as const;
export type Mode = (typeof MODES)[number];

/** How a persona shows in a thread. */
export interface Face {
  code: string;
  name: string;
  /** Any string, often an emoji; may be empty. */
  icon: string;
  /** An https address from a party file, never from a model. */
  avatar?: string;
}

export interface Persona extends Face {
  title: string;
  /** How it thinks and talks, with an agent's role, identity, style, principles and facts joined in. */
  persona: string;
  capabilities?: string;
  model?: string;
  /** The questions that it asks when no model is connected. */
  probes?: string[];
  /** What applies when the persona is addressed alone. */
  agent?: Agent;
  /** Made up in a room, so in no catalog. */
  improvised?: boolean;
  /** The party in whose room it was kept, and with which it has been seated since. */
  comesWith?: string;
}

export interface Agent {
  prepend: string[];
  append: string[];
  menu: MenuItem[];
  greeting?: string;
}

export interface MenuItem {
  code: string;
  description: string;
  skill?: string;
  prompt?: string;
}

export interface Party {
  id: string;
  name: string;
  aliases: string[];
  scene: string;
  members: Persona[];
  /** Members that no file defines, as they were written. */
  unresolved: string[];
  memory: boolean;
  mode?: Mode;
  format?: string;
  /** Figures may walk on as the talk needs them; the members, if any, are anchors. */
  openCast: boolean;
  /** Never votes or declares consensus, and its record hands the decision back to the people. */
  contrarian: boolean;
}

export interface Skill {
  name: string;
  description: string;
  /** SKILL.md and the Markdown files beside it, read when the skill starts. */
  instructions(): Promise<string>;
}

export interface FileProblem {
  file: string;
  line?: number;
  /** The cause and the fix. */
  message: string;
  /** An error lost the file or one of its entries; a warning lost nothing. */
  severity: "error" | "warning";
}

/** Every party and persona that one person can call in one place, with all layers merged. */
export interface Catalog {
  parties: Party[];
  personas: Persona[];
  skills: Skill[];
  problems: FileProblem[];
  defaultParty: Party;
  /** `party_mode`: the mode of a party that states none. */
  mode: Mode;
  /** Persistent facts, with `file:` entries already read. */
  facts: string[];
  /** Instructions in prose for the start and the end of a room. */
  steps: { prepend: string[]; append: string[]; onComplete: string[] };
  user: { name?: string; language?: string; documentLanguage?: string };
  /** By id, name or alias, matched as `foldName` does. */
  findParty(name: string): Party | undefined;
  /** By code, short form or name, matched as `foldName` does. */
  findPersona(name: string): Persona | undefined;
}

export const faceOf = ({ code, name, icon, avatar }: Face): Face => ({ code, name, icon, avatar });
export const labelOf = (face: Face): string => `${face.icon} ${face.name}`.trim();

/** Each persona once: a later one with the same code replaces the earlier, in its place. */
export const distinct = (personas: Persona[]): Persona[] => lastByKey(personas, ({ code }) => code);

/** Those who sit in none of these parties. */
export function unseated({ parties, personas }: Pick<Catalog, "parties" | "personas">): Persona[] {
  const seated = new Set(parties.flatMap(({ members }) => members.map(({ code }) => code)));
  return personas.filter(({ code }) => !seated.has(code));
}

/** What a party that code makes starts from. */
export const BLANK_PARTY: Party = {
  id: "",
  name: "",
  aliases: [],
  scene: "",
  members: [],
  unresolved: [],
  memory: false,
  openCast: false,
  contrarian: false,
};
