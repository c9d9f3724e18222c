import { z } from "zod";
import { foldName } from "../../base/names.ts";
import { Problem } from "../../base/problem.ts";
import { MINUTE_MS } from "../../base/time.ts";
import { type Face, Persona } from "../../cast/cast.ts";
import type { Flag } from "../../core/format/format.ts";
import { t } from "./lines.ts";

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

/** Only the operator's shell may give these. */
export const PATH_FLAGS = ["cwd", "registry", "brief"];

const Role = z.enum(["auditor", "devils-advocate", "architect", "qa"]);
type Role = z.infer<typeof Role>;

/** The persona who takes each role unless others are named. */
const ROLES: Record<Role, string> = {
  auditor: "auditor",
  "devils-advocate": "devils-advocate",
  architect: "audit-architect",
  qa: "qa",
};

const USUAL_ROLES: Record<Rules["format"], Role[]> = {
  panel: ["auditor", "architect", "qa"],
  pingpong: ["auditor", "devils-advocate"],
  roles: Role.options,
};

const MOST_SEATS = 8;

export const Rules = z.object({
  format: z.enum(FORMATS),
  rounds: z.number(),
  minRounds: z.number(),
  turnMs: z.number(),
  budgetMs: z.number(),
  drainMs: z.number(),
  graceMs: z.number(),
  transport: z.enum(TRANSPORTS),
  veto: z.boolean(),
});
export type Rules = z.infer<typeof Rules>;

/** The roles are needed only until each seat has its own. */
export type RulesWithRoles = Rules & { roles: Role[] };

export const Auditor = z.object({
  code: z.string(),
  name: z.string(),
  persona: Persona,
  role: Role.optional(),
  /** Its id in the registry, if it is an outside agent. */
  agent: z.string().optional(),
});
export type Auditor = z.infer<typeof Auditor>;

export function rulesOf(options: Record<string, string>): RulesWithRoles {
  function amount(flag: string, usual: number, [least, most]: [number, number], whole = false): number {
    const value = Number(options[flag] ?? usual);
    if (value >= least && value <= most && (!whole || Number.isInteger(value))) return value;
    throw new Problem(t(whole ? "notWholeInRange" : "notInRange", { flag, least, most, value }));
  }
  const roles = itemsOf(options.roles).map(roleCalled);
  const format = FORMATS.find((name) => name === options.format) ?? (roles.length > 0 ? "roles" : "panel");
  const usualRounds = Math.min(20, Math.max(3, Math.ceil(Number(options["min-rounds"] ?? 0))));
  const rounds = amount("rounds", usualRounds, [1, 20], true);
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
  const role = Role.options.find((known) => foldName(known) === foldName(name.replaceAll("'", "")));
  if (role) return role;
  throw new Problem(t("unknownRole", { roles: Role.options, name }));
}

/** The codes of the personas who audit when nobody is named. */
export const usualCast = ({ format, roles }: RulesWithRoles): string[] =>
  (roles.length > 0 ? roles : USUAL_ROLES[format]).map((role) => ROLES[role]);

const OUTSIDE = "outside:";

/** An outside agent as a member of the cast, so that it has a name and an icon like any other. */
export const memberFor = ({ id, name, icon }: { id: string; name: string; icon: string }): Persona => ({
  code: OUTSIDE + id,
  name,
  icon,
  title: t("outsideTitle"),
  persona: "",
});

export const isOutside = ({ code }: Pick<Face, "code">): boolean => code.startsWith(OUTSIDE);

/** Roles go to the seats in order. */
export function auditorsOf(cast: Persona[], { format, roles }: RulesWithRoles): Auditor[] {
  const most = format === "pingpong" ? 2 : MOST_SEATS;
  const seats = cast.length;
  if (seats < 2 || seats > most)
    throw new Problem(
      most === 2 ? t("notTwoSeats", { format, seats }) : t("wrongSeats", { format, most, seats }),
    );
  return cast.map((persona, index) => ({
    code: persona.code,
    name: persona.name,
    persona,
    role: roles[index],
    agent: isOutside(persona) ? persona.code.slice(OUTSIDE.length) : undefined,
  }));
}
