import { z } from "zod";
import { lastByKey } from "../base/lists.ts";

export const MODES = ["session", "subagent", "auto", "agent-team"] as const;
export type Mode = (typeof MODES)[number];

/** How a persona shows in a thread. */
export const Face = z.object({
  code: z.string(),
  name: z.string(),
  /** Any string, often an emoji; may be empty. */
  icon: z.string(),
  /** An https address from a party file, never from a model. */
  avatar: z.string().optional(),
});
export type Face = z.infer<typeof Face>;

const MenuItem = z.object({
  code: z.string(),
  description: z.string(),
  skill: z.string().optional(),
  prompt: z.string().optional(),
});
export type MenuItem = z.infer<typeof MenuItem>;

const Agent = z.object({
  prepend: z.array(z.string()),
  append: z.array(z.string()),
  menu: z.array(MenuItem),
  greeting: z.string().optional(),
});

export const Persona = Face.extend({
  title: z.string(),
  /** How it thinks and talks, with an agent's role, identity, style, principles and facts joined in. */
  persona: z.string(),
  capabilities: z.string().optional(),
  model: z.string().optional(),
  /** The questions that it asks when no model is connected. */
  probes: z.array(z.string()).optional(),
  /** What applies when the persona is addressed alone. */
  agent: Agent.optional(),
  /** Made up in a room, so in no catalog. */
  improvised: z.boolean().optional(),
  /** The party in whose room it was kept, and with which it has been seated since. */
  comesWith: z.string().optional(),
});
export type Persona = z.infer<typeof Persona>;

export const Party = z.object({
  id: z.string(),
  name: z.string(),
  aliases: z.array(z.string()),
  scene: z.string(),
  members: z.array(Persona),
  /** Members that no file defines, as they were written. */
  unresolved: z.array(z.string()),
  memory: z.boolean(),
  mode: z.enum(MODES).optional(),
  format: z.string().optional(),
  /** Figures may walk on as the talk needs them; the members, if any, are anchors. */
  openCast: z.boolean(),
  /** Never votes or declares consensus, and its record hands the decision back to the people. */
  contrarian: z.boolean(),
});
export type Party = z.infer<typeof Party>;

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
