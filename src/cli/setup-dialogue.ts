import { autocomplete, confirm, isCancel, log, type Option, password, select, text } from "@clack/prompts";
import type { Environment } from "../base/environment.ts";
import { printable } from "../base/invisible.ts";
import { type Check, messageOf, Problem } from "../base/problem.ts";

export type Values = Record<string, string>;

export interface Field {
  name: string;
  label: string;
  secret?: boolean;
  optional?: boolean;
  /** What Enter gives where nothing is set. */
  usual?: string;
}

/** Where setup's answers come from: a person, or a script's environment. */
export interface Dialogue {
  interactive: boolean;
  answer(field: Field, environment: Environment): Promise<string>;
}

export class Cancelled extends Error {}

/** Ctrl-C arrives as an answer. After Ctrl-D none comes at all, and the process runs out of things to do. */
async function answerTo<T>(prompt: (signal: AbortSignal) => Promise<T>): Promise<Exclude<T, symbol>> {
  const ended = new AbortController();
  const end = (): void => ended.abort();
  process.once("beforeExit", end);
  const answer = await prompt(ended.signal).finally(() => process.off("beforeExit", end));
  if (isCancel(answer)) throw new Cancelled();
  return answer as Exclude<T, symbol>;
}

/** No is the default. */
export const agrees = (message: string): Promise<boolean> =>
  answerTo((signal) => confirm({ message, initialValue: false, signal }));

export async function choose<T extends string>(
  message: string,
  labels: Partial<Record<T, string>>,
): Promise<T> {
  const options = Object.entries(labels).filter(([, label]) => label);
  return answerTo((signal) =>
    select({ message, signal, options: options.map(([value, label]) => ({ value, label }) as Option<T>) }),
  );
}

/** One of many, narrowed by typing. */
export const search = (message: string, values: string[]): Promise<string> =>
  answerTo((signal) =>
    autocomplete({
      message,
      signal,
      maxItems: 10,
      options: values.map((value) => ({ value })),
      validate: (value) => (value ? undefined : "None has that in its name."),
    }),
  );

/** A link is printed bare, so that it can be clicked or copied whole. */
export function showLink(words: string, link: string): void {
  log.step(words);
  console.log(`\n${link}\n`);
}

export const spoken: Dialogue = {
  interactive: true,
  async answer({ name, label, secret, optional, usual }, environment) {
    // An optional key belongs to the server that it was set for, so it is not offered to another.
    const present = optional ? undefined : (environment.text(name) ?? usual);
    const typed = await answerTo((signal) =>
      (secret ? password : text)({
        signal,
        message: present
          ? `${label} (Enter keeps ${secret ? "the one that is set" : printable(present)})`
          : label,
        validate: (value = "") =>
          value.trim() || present || optional ? undefined : "Paste it here, or press Ctrl-C to stop.",
      }),
    );
    // People paste the whole line, or the quotes around a token.
    const value = (typed ?? "")
      .trim()
      .replace(`${name}=`, "")
      .replace(/^["']|["']$/g, "");
    return value || (present ?? "");
  },
};

export const scripted: Dialogue = {
  interactive: false,
  async answer({ name, label, optional }, environment) {
    const value = environment.text(name);
    if (value || optional) return value ?? "";
    throw new Problem(`${name} is not set: put the ${label} in it.`);
  },
};

/** The address that a secret will be sent to, now and at every start, as a value to save beside it. */
export function addressFor(
  environment: Environment,
  dialogue: Dialogue,
  name: string,
  ...secrets: string[]
): Values {
  const url = environment.url(name, ...(dialogue.interactive ? [] : secrets));
  return url ? { [name]: url } : {};
}

/** Asks until the answers pass. */
export async function askChecked(
  environment: Environment,
  dialogue: Dialogue,
  fields: Field[],
  check: (values: Values) => Promise<Check[]>,
): Promise<Values> {
  for (;;) {
    const values: Values = {};
    for (const field of fields) values[field.name] = await dialogue.answer(field, environment);
    log.message("Checking…");
    const garbled = fields.find(({ name }) => /[^!-~]/.test(values[name] ?? ""))?.name;
    const checks: Check[] = garbled
      ? [{ name: garbled, problem: `${garbled} holds a space or a stray character: paste it again.` }]
      : await check(values).catch((error: unknown) => {
          if (error instanceof Cancelled) throw error;
          return [{ name: "Settings", problem: messageOf(error) }];
        });
    if (passes(checks, dialogue)) return values;
  }
}

/** Only the first check must pass: later ones, such as scopes, can be mended with the same token. */
export function passes(checks: Check[], dialogue: Dialogue): boolean {
  const refusal = checks[0]?.problem;
  if (refusal && !dialogue.interactive) throw new Problem(refusal);
  if (refusal) log.error(printable(refusal));
  else
    for (const { name, warning, problem = warning } of checks)
      (problem ? log.warn : log.success)(printable(problem ?? `${name}: ok`));
  return !refusal;
}
