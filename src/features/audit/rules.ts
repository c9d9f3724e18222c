import { foldName } from "../../base/names.ts";
import { Problem } from "../../base/problem.ts";
import { MINUTE_MS } from "../../base/time.ts";
import { countOf, listOf } from "../../base/wording.ts";
import type { Face, Persona } from "../../cast/cast.ts";
import type { Flag } from "../../core/format/format.ts";
import type { Debater } from "../../debate/rounds.ts";

const FORMATS = ["panel", "pingpong", "roles"] as const;
const TRANSPORTS = ["auto", "acp", "headless"] as const;
export const STEERING = ["active", "auto"] as const;

export const AUDIT_FLAGS: Record<string, Flag> = {
  agents: "text",
  format: FORMATS,
  roles: "text",
  rounds: "number",
  "min-rounds": "number",
  "turn-timeout": "number",
  "budget-min": "number",
  transport: TRANSPORTS,
  "no-veto": "switch",
  "drain-timeout": "number",
  "kill-grace": "number",
  steer: STEERING,
  repo: "text",
  brief: "text",
  cwd: "text",
  registry: "text",
};

/** Each role, with the persona who takes it unless others are named. */
const ROLES = {
  auditor: "auditor",
  "devils-advocate": "devils-advocate",
  architect: "audit-architect",
  qa: "qa",
};
type Role = keyof typeof ROLES;

const USUAL_ROLES: Record<Rules["format"], Role[]> = {
  panel: ["auditor", "architect", "qa"],
  pingpong: ["auditor", "devils-advocate"],
  roles: ["auditor", "devils-advocate", "architect", "qa"],
};

const MOST_SEATS = 8;

export interface Rules {
  format: (typeof FORMATS)[number];
  roles: Role[];
  rounds: number;
  minRounds: number;
  turnMs: number;
  budgetMs: number;
  drainMs: number;
  graceMs: number;
  transport: (typeof TRANSPORTS)[number];
  veto: boolean;
}

export interface Auditor extends Debater {
  persona: Persona;
  role?: Role;
  /** Its id in the registry, if it is an outside agent. */
  agent?: string;
}

export function rulesOf(options: Record<string, string>): Rules {
  function amount(flag: string, usual: number, [least, most]: [number, number], whole = false): number {
    const value = Number(options[flag] ?? usual);
    if (value >= least && value <= most && (!whole || Number.isInteger(value))) return value;
    throw new Problem(
      `--${flag} takes a ${whole ? "whole " : ""}number from ${least} to ${most}, not ${value}.`,
    );
  }
  const roles = itemsOf(options.roles).map(roleCalled);
  const format = FORMATS.find((name) => name === options.format) ?? (roles.length > 0 ? "roles" : "panel");
  const rounds = amount(
    "rounds",
    Math.min(20, Math.max(3, Math.ceil(Number(options["min-rounds"] ?? 0)))),
    [1, 20],
    true,
  );
  return {
    format,
    roles: roles.length === 0 && format === "roles" ? USUAL_ROLES.roles : roles,
    rounds,
    minRounds: amount("min-rounds", Math.min(2, rounds), [1, rounds], true),
    turnMs: Math.round(amount("turn-timeout", 900, [0.01, 86_400]) * 1_000),
    budgetMs: Math.round(amount("budget-min", 60, [0.001, 1_440]) * MINUTE_MS),
    drainMs: Math.round(amount("drain-timeout", 30, [0, 600]) * 1_000),
    graceMs: Math.round(amount("kill-grace", 5, [0, 600]) * 1_000),
    transport: TRANSPORTS.find((name) => name === options.transport) ?? "auto",
    veto: options["no-veto"] === undefined,
  };
}

export const itemsOf = (list = ""): string[] => list.split(",").flatMap((item) => item.trim() || []);

function roleCalled(name: string): Role {
  const role = USUAL_ROLES.roles.find((known) => foldName(known) === foldName(name.replaceAll("'", "")));
  if (role) return role;
  throw new Problem(`--roles takes ${listOf(USUAL_ROLES.roles, "disjunction")}, not "${name}".`);
}

/** The codes of the personas who audit when nobody is named. */
export const usualCast = ({ format, roles }: Rules): string[] =>
  (roles.length > 0 ? roles : USUAL_ROLES[format]).map((role) => ROLES[role]);

const OUTSIDE = "outside:";

/** An outside agent as a member of the cast, so that it has a name and an icon like any other. */
export const memberFor = ({ id, name, icon }: { id: string; name: string; icon: string }): Persona => ({
  code: OUTSIDE + id,
  name,
  icon,
  title: "Outside coding agent",
  persona: "",
});

export const isOutside = ({ code }: Pick<Face, "code">): boolean => code.startsWith(OUTSIDE);

/** Roles go to the seats in order. */
export function auditorsOf(cast: Persona[], { format, roles }: Rules): Auditor[] {
  const most = format === "pingpong" ? 2 : MOST_SEATS;
  if (cast.length < 2 || cast.length > most) {
    throw new Problem(
      `A ${format} audit takes ${most === 2 ? "two" : `two to ${most}`} seats, not ${cast.length}. Name them with --agents, as in --agents auditor,qa.`,
    );
  }
  return cast.map((persona, index) => ({
    code: persona.code,
    name: persona.name,
    persona,
    role: roles[index],
    agent: isOutside(persona) ? persona.code.slice(OUTSIDE.length) : undefined,
  }));
}

export const describeRounds = ({ minRounds, rounds }: Rules): string =>
  minRounds === rounds ? countOf(rounds, "round") : `${minRounds} to ${rounds} rounds`;
