import { lastByKey } from "../base/lists.ts";
import type { Persona } from "./cast.ts";
import { type Layer, mergeTables } from "./layer.ts";
import { personaOf } from "./persona-index.ts";
import type { AgentEntry } from "./schema.ts";

interface Agents {
  /** The default party, in seat order. */
  installed: Persona[];
  /** For groups only. */
  guests: Persona[];
  /** The files declare agents, so the built-in ones do not stand in. */
  declared: boolean;
}

/** Gathers each agent from central tables, rosters and agent files. `standIns` are built-in codes. */
export function agentsOf(builtIn: Layer[], layers: Layer[], standIns: string[]): Agents {
  const roster = new Map(
    layers.flatMap((layer) => layer.roster?.members ?? []).map((one) => [one.code, one]),
  );
  const tables = groupByKey(layers.flatMap((layer) => Object.entries(layer.central ?? {})));
  const files = layers.flatMap(({ agent }) => agent ?? []);
  const filesByCode = groupByKey(files.map((file) => [file.code, file]));

  function assemble(code: string): Persona {
    const member = roster.get(code);
    const own = filesByCode.get(member?.skill ?? code) ?? [];
    const shipped = own.findLast((file) => file.shipped)?.entry;
    const ours = builtIn.find(({ agent }) => agent?.code === code)?.agent?.entry;
    const standIn = shipped ? { probes: ours?.probes } : ours;
    const { description, ...table } = mergeTables(tables.get(code) ?? []);
    const central = { ...table, persona: table.persona ?? description };
    const overrides = own.filter((file) => !file.shipped).map((file) => file.entry);
    // The installer copies the shipped name into the central table, where people then change it.
    const lower = member ? [central, shipped] : [shipped, central];
    const parts: (AgentEntry | undefined)[] = [standIn, member, ...lower, ...overrides];
    // Probes are a set that belongs to one voice, so they replace instead of appending.
    const probes = parts.findLast((part) => part?.probes)?.probes;
    return agentPersona(code, { ...mergeTables(parts), probes });
  }

  const seated = [...roster.values()].filter((member) => member.installed).map((member) => member.code);
  const declared = [...seated, ...tables.keys()];
  const installed = new Set(declared.length > 0 ? declared : standIns);
  const skills = new Set([...roster.values()].map((member) => member.skill));
  const named = files.filter((file) => file.entry.name && !skills.has(file.code)).map((file) => file.code);
  const guests = [...new Set([...roster.keys(), ...named])].filter((code) => !installed.has(code));
  return {
    installed: [...installed].map(assemble),
    guests: guests.map(assemble),
    declared: declared.length > 0,
  };
}

export function agentPersona(code: string, entry: AgentEntry): Persona {
  const line = (label: string, text?: string): string => (text ? `${label}: ${text}` : "");
  const list = (label: string, items: string[] = []): string =>
    items.length > 0 ? [`${label}:`, ...items].join("\n- ") : "";
  const text = [
    entry.persona,
    line("Role", entry.role),
    line("Identity", entry.identity),
    line("Style", entry.communication_style),
    list("Principles", entry.principles),
    list("Knows", entry.persistent_facts),
  ];
  const persona = personaOf({ ...entry, code, persona: text.filter(Boolean).join("\n") });
  const { activation_steps_prepend: prepend = [], activation_steps_append: append = [] } = entry;
  const menu = lastByKey(entry.menu ?? [], (item) => item.code).map((item) => ({
    ...item,
    description: item.description ?? item.skill ?? item.code,
  }));
  if (prepend.length + append.length + menu.length === 0) return persona;
  return { ...persona, agent: { ...persona.agent, prepend, append, menu } };
}

function groupByKey<T>(pairs: [string, T][]): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const [key, value] of pairs) groups.set(key, [...(groups.get(key) ?? []), value]);
  return groups;
}
