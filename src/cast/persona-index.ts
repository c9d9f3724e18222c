import type { Party, Persona } from "./cast.ts";
import { asLabel } from "./label.ts";
import type { GroupEntry, MemberEntry } from "./schema.ts";

/** In files, case does not count and accents do. */
const keyOf = (token: string): string => token.trim().normalize("NFC").toLowerCase();

function shortForm(code: string): string {
  const at = code.indexOf("-agent-");
  return at < 0 ? code.replace(/^bmad-/, "") : code.slice(at + "-agent-".length);
}

/** The persona that an entry describes, laid field by field over `base` if there is one. */
export function personaOf(entry: MemberEntry, base?: Persona): Persona {
  const { code, name, greeting, icon, title, persona, capabilities, model, probes, avatar } = entry;
  const fields = Object.entries({ icon, title, persona, capabilities, model, probes, avatar });
  return {
    icon: "",
    title: "",
    persona: "",
    ...base,
    ...Object.fromEntries(fields.filter(([, value]) => value !== undefined)),
    code: base?.code ?? code,
    name: name?.trim() || (base?.name ?? code),
    ...(greeting && { agent: { prepend: [], append: [], menu: [], ...base?.agent, greeting } }),
  };
}

/** Who answers to which code, short form and name, by BMAD's rules. */
export class PersonaIndex {
  readonly #personas = new Map<string, Persona>();
  readonly #codes = new Map<string, string>();
  /** Undefined for a short form that two codes claim. */
  readonly #shortForms = new Map<string, string | undefined>();

  get personas(): Persona[] {
    return [...this.#personas.values()];
  }

  /** Every token with the persona that it finds, weakest first. */
  get tokens(): [string, Persona][] {
    return [...this.#shortForms.keys(), ...this.#codes.keys()].flatMap((token) => {
      const persona = this.find(token);
      return persona ? [[token, persona] as [string, Persona]] : [];
    });
  }

  find(token: string): Persona | undefined {
    const code = this.#codes.get(keyOf(token)) ?? this.#shortForms.get(keyOf(token));
    return this.#personas.get(token) ?? (code === undefined ? undefined : this.#personas.get(code));
  }

  add(persona: Persona, name = persona.name): void {
    const { code } = persona;
    if (!this.#personas.has(code)) {
      const short = keyOf(shortForm(code));
      if (short !== keyOf(code)) this.#shortForms.set(short, this.#shortForms.has(short) ? undefined : code);
      this.#codes.set(keyOf(code), code);
    }
    this.#personas.set(code, persona);
    if (name) this.#codes.set(keyOf(name), code);
  }

  /** A party member whose code already finds someone changes that persona and adds no one. */
  overlay(entry: MemberEntry): void {
    this.add(personaOf(entry, this.find(entry.code)), entry.name ?? "");
  }

  /** Adds a persona that takes no token from anyone. */
  offer(persona: Persona): void {
    if (!this.find(persona.code)) this.add(persona, this.find(persona.name) ? "" : persona.name);
  }
}

export function partyOf(group: GroupEntry, find: (token: string) => Persona | undefined): Party {
  const tokens = group.members ?? [];
  const members = new Set<Persona>();
  const unresolved = new Set<string>();
  for (const token of tokens) {
    const persona = typeof token === "string" ? find(asLabel(token)) : undefined;
    if (persona) members.add(persona);
    else unresolved.add(asLabel(typeof token === "string" ? token : JSON.stringify(token)));
  }
  return {
    id: group.id,
    name: group.name?.trim() || group.id,
    aliases: group.aliases ?? [],
    scene: group.scene ?? "",
    members: [...members],
    unresolved: [...unresolved],
    memory: group.memory ?? false,
    ...(group.mode && { mode: group.mode }),
    ...(group.format && { format: group.format }),
    openCast: tokens.length === 0 || (group.open_cast ?? false),
    contrarian: group.contrarian ?? false,
  };
}
