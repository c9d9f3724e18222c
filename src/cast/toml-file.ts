import { basename, dirname } from "node:path";
import { parse, TomlError } from "smol-toml";
import type { z } from "zod";
import { shorten } from "../base/wording.ts";
import type { FileProblem } from "./cast.ts";
import { brokenLayer, type Layer } from "./layer.ts";
import { t } from "./lines.ts";
import {
  agentSchema,
  centralAgentSchema,
  coreSchema,
  groupSchema,
  memberSchema,
  rosterMemberSchema,
  settingsSchema,
} from "./schema.ts";

type Table = Record<string, unknown>;
/** In a BMAD project a file's place says what it is: other workflows use the same keys as a party. */
export type TomlKind = "party" | "agent" | "config" | "roster" | "any";

export const MAX_PROBLEMS = 20;

const isTable = (value: unknown): value is Table =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export function readToml(text: string, file: string, kind: TomlKind = "any"): Layer {
  let root: Table;
  try {
    root = parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split("\n", 1).join("").replace("Invalid TOML document: ", "");
    const fix = fixFor(text.split("\n")[error.line - 1] ?? "");
    return brokenLayer(file, t("toml.invalid", { cause: shorten(cause, 120), fix }), error.line);
  }
  const checker = new Checker(text, file);
  const is = (wanted: TomlKind): boolean => kind === wanted || kind === "any";
  return {
    file,
    problems: checker.problems,
    ...(is("party") && partyOf(root, checker)),
    ...(is("agent") && agentOf(root, checker, file)),
    ...(is("config") && configOf(root, checker)),
    ...(kind === "roster" && {
      roster: {
        members: checker.entries(rosterMemberSchema, root.members, "members"),
        groups: checker.entries(groupSchema, root.groups, "groups"),
      },
    }),
  };
}

/** Text pasted from a chat or a web page brings mistakes that are hard to see. */
function fixFor(line: string): string {
  if (line.startsWith("```")) return t("toml.fence");
  if (line.includes("\u00a0")) return t("toml.spaces");
  if (/[=[,]\s?[“‘]/.test(line)) return t("toml.quotes");
  return t("toml.punctuation");
}

function partyOf(root: Table, checker: Checker): Partial<Layer> {
  const workflow = isTable(root.workflow) ? root.workflow : {};
  if (root.workflow && !isTable(root.workflow)) checker.report(t("toml.workflow"), "workflow");
  const both = <T>(schema: z.ZodType<T>, name: string): T[] =>
    [root, workflow].flatMap((table) => checker.entries(schema, table[name], name));
  return {
    settings: checker.table(settingsSchema, { ...root, ...workflow }, "workflow"),
    members: both(memberSchema, "party_members"),
    groups: both(groupSchema, "party_groups"),
  };
}

function agentOf(root: Table, checker: Checker, file: string): Partial<Layer> {
  const entry = checker.table(agentSchema, root.agent, "agent");
  const shipped = basename(file) === "customize.toml";
  const code = shipped ? basename(dirname(file)) : basename(file).replace(/(\.user)?\.toml$/i, "");
  return entry ? { agent: { code, shipped, entry } } : {};
}

function configOf(root: Table, checker: Checker): Partial<Layer> {
  const central = Object.entries(isTable(root.agents) ? root.agents : {}).flatMap(([code, value]) => {
    const agent = checker.table(centralAgentSchema, value, `agents.${code}`);
    return agent ? [[code, agent] as const] : [];
  });
  return { central: Object.fromEntries(central), core: checker.table(coreSchema, root.core, "core") };
}

/** Checks a file piece by piece, so that one bad entry does not cost the others. */
class Checker {
  readonly problems: FileProblem[] = [];
  readonly #text: string;
  readonly #file: string;

  constructor(text: string, file: string) {
    this.#text = text;
    this.#file = file;
  }

  /** A bad key is left out. */
  table<T>(schema: z.ZodType<T>, value: unknown, header: string): T | undefined {
    if (value === undefined) return undefined;
    const { data, error } = schema.safeParse(value);
    if (!error) return data;
    const issues = new Map(error.issues.map((issue) => [String(issue.path[0] ?? ""), issue]));
    for (const [key, issue] of issues)
      this.report(t("toml.badKey", { header, fault: issue.message }), header, 0, key);
    if (!isTable(value)) return undefined;
    return schema.safeParse(Object.fromEntries(Object.entries(value).filter(([key]) => !issues.has(key))))
      .data;
  }

  /** A bad entry is left out whole: half a group would be another party than its author meant. */
  entries<T>(schema: z.ZodType<T>, value: unknown, header: string): T[] {
    if (value === undefined) return [];
    if (!Array.isArray(value)) {
      this.report(t("toml.notEntries", { header }), header);
      return [];
    }
    return value.flatMap((entry: unknown, index) => {
      const { data, error } = schema.safeParse(entry);
      const [issue] = error?.issues ?? [];
      if (issue) {
        const message = t("toml.skipped", { number: index + 1, header, fault: issue.message });
        this.report(message, header, index, String(issue.path[0] ?? ""));
      }
      return data === undefined ? [] : [data];
    });
  }

  report(message: string, header: string, index = 0, key = ""): void {
    if (this.problems.length === MAX_PROBLEMS) return;
    const line = lineOf(this.#text, header, index, key);
    this.problems.push({ file: this.#file, line, message, severity: "error" });
  }
}

/** The parser keeps no positions, so this finds the key under its heading, or else the heading. */
function lineOf(text: string, header: string, index: number, key: string): number | undefined {
  const lines = text.split("\n").map((line) => line.replace(/[\s"']/g, ""));
  const sets = (line: string, name: string): boolean => line.replace("workflow.", "").startsWith(`${name}=`);
  const heads = (line: string): boolean => line.startsWith("[") && line.includes(`${header}]`);
  const headings = lines.flatMap((line, at) => (heads(line) ? [at] : []));
  const start = headings[index] ?? lines.findIndex((line) => sets(line, header));
  const next = lines.findIndex((line, at) => at > start && (sets(line, key) || line.startsWith("[")));
  return (sets(lines[next] ?? "", key) ? next : start) + 1 || undefined;
}
