import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
// Node 20's own parser drops the setting that follows a line of spaces, and reads comments as settings.
import { parse } from "dotenv";
import type { Variables } from "../base/environment.ts";
import { Problem } from "../base/problem.ts";

export interface EnvFile {
  path: string;
  /** Empty if there is no file. */
  text: string;
  variables: Variables;
}

const OUR_LINE = /^[ \t]*(?:(?:export|set)[ \t]+|\$env:)?((?:PARTY|SLACK|DISCORD|ANTHROPIC)_[\w.-]+)/gm;

function envText(path: string): string {
  try {
    // A folder called .env is someone's Python environment.
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? true) return "";
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch {
    throw new Problem(`${path} cannot be read: save it as UTF-8, and check its permissions.`);
  }
}

export function readEnvFile(folder: string): EnvFile {
  const path = join(folder, ".env");
  const text = envText(path);
  if (text.includes("\0")) throw new Problem(`${path} is not plain text: save it as UTF-8.`);
  const variables = parse(text);
  // The parser skips what it does not understand, which would leave a cap or an allow-list off.
  for (const [, name = ""] of text.matchAll(OUR_LINE)) {
    if (!(name in variables))
      throw new Problem(`${path} names ${name} and does not set it: write that line as ${name}=value.`);
  }
  return { path, text, variables };
}

/** Sets these in the file as it was read, all or none, and leaves every other line as it is. */
export function writeEnvFile(file: EnvFile, changes: Record<string, string>): EnvFile {
  const path = existsSync(file.path) ? realpathSync(file.path) : file.path;
  const text = Object.entries(changes).reduce(withSetting, file.text);
  const draft = `${path}.${randomUUID()}`;
  try {
    writeFileSync(draft, text, { mode: 0o600, flag: "wx", flush: true });
    renameSync(draft, path);
    return { path, text, variables: parse(text) };
  } catch (error) {
    rmSync(draft, { force: true });
    const { code } = error as NodeJS.ErrnoException;
    throw new Problem(`${path} cannot be written (${code}): run this in a folder of your own.`);
  }
}

function withSetting(text: string, [name, value]: [string, string]): string {
  const written = /^[\w.,:/@+=-]*$/.test(value) ? value : `'${value}'`;
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const setting = new RegExp(`^([ \\t]*(?:export[ \\t]+)?${name}[ \\t]*=).*?([ \\t]#.*)?$`, "gm");
  const inPlace = text.replace(setting, (_, start: string, comment = "") => `${start}${written}${comment}`);
  const appended = `${text}${/[^\n]$/.test(text) ? eol : ""}${name}=${written}${eol}`;
  // A value can span lines, so the parser has the last word on whether an edit changed only this one.
  const wanted = { ...parse(text), [name]: value };
  const edited = [inPlace, appended].find((attempt) => isDeepStrictEqual(parse(attempt), wanted));
  if (edited === undefined) throw new Problem(`${name} cannot be saved as it is: put it in .env by hand.`);
  return edited;
}
