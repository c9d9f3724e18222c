import { Problem } from "../base/problem.ts";
import type { FileProblem } from "./cast.ts";
import { t } from "./lines.ts";
import type {
  AgentEntry,
  CentralAgent,
  Core,
  GroupEntry,
  MemberEntry,
  RosterEntry,
  Settings,
} from "./schema.ts";

/** What one file says, checked but not yet merged with any other. */
export interface Layer {
  file: string;
  problems: FileProblem[];
  /** Nothing in the file could be read. */
  broken?: boolean;
  settings?: Settings;
  members?: MemberEntry[];
  groups?: GroupEntry[];
  /** An agent file. `shipped` marks the agent's own `customize.toml`, as against an override. */
  agent?: { code: string; shipped: boolean; entry: AgentEntry };
  central?: Record<string, CentralAgent>;
  core?: Core;
  roster?: { members: (RosterEntry & { installed?: boolean })[]; groups: GroupEntry[] };
}

export const isPersonal = (file: string): boolean => /\.user\.toml$/i.test(file);
export const hasErrors = (layer: Layer): boolean => layer.problems.some((p) => p.severity === "error");

export function brokenLayer(file: string, message: string, line?: number): Layer {
  return { file, broken: true, problems: [{ file, line, message, severity: "error" }] };
}

export function checkSize(name: string, bytes: number): void {
  const megabytes = /\.png$/i.test(name) ? 7.5 : 1;
  if (bytes > megabytes * 2 ** 20) throw new Problem(t("file.tooLarge", { megabytes }));
}

/** BMAD's merge for flat tables: lists append, and otherwise the later value wins. */
export function mergeTables<T extends object>(tables: (T | undefined)[]): Partial<T> {
  const merged: Record<string, unknown> = {};
  for (const [key, value] of tables.flatMap((table) => Object.entries<unknown>({ ...table }))) {
    const earlier = merged[key];
    merged[key] = Array.isArray(earlier) && Array.isArray(value) ? earlier.concat(value) : (value ?? earlier);
  }
  return merged as Partial<T>;
}
