import { randomUUID } from "node:crypto";
import { finished } from "node:stream/promises";
import { unlessAborted } from "../../../base/unless-aborted.ts";
import { t } from "../lines.ts";
import { ProcessTree } from "./process-tree.ts";
import type { Headless } from "./registry.ts";
import { type Launch, MOST_OUTPUT, type Session, waitUpTo } from "./session.ts";

/** Nothing that a command line would read as a flag, a place in a list or "the latest". */
const SESSION_ID = /^(?!(latest|last|\d+)$)\w[\w.:-]{0,200}$/i;

/** One run of a command for each question, which is sent on its standard input. */
export class HeadlessSession implements Session {
  readonly refused = [];
  readonly #commands: Headless;
  readonly #launch: Launch;
  #id: string | undefined;
  #tree: ProcessTree | undefined;

  constructor(commands: Headless, launch: Launch) {
    this.#commands = commands;
    this.#launch = launch;
  }

  get remembers(): boolean {
    return this.#id !== undefined && this.#commands.resume !== undefined;
  }

  async ask(prompt: string, timeUp: AbortSignal): Promise<string> {
    const { start, resume, text: textPath, id: idPath } = this.#commands;
    const id = this.#id ?? randomUUID();
    const words = ((this.remembers && resume) || start).map((word) => word.replaceAll("{id}", id));
    const tree = (this.#tree = new ProcessTree(words, this.#launch));
    const output = await this.#run(tree, prompt, timeUp);

    const events = eventsIn(output);
    const reported = idPath ? (valuesAt(events, idPath)[0] ?? this.#id) : id;
    this.#id = reported !== undefined && SESSION_ID.test(reported) ? reported : undefined;
    const text = textPath ? valuesAt(events, textPath).at(-1) : output;
    if (!text?.trim()) throw tree.failure(t("failure.noAnswer"));
    return text;
  }

  async close(): Promise<void> {
    await this.#tree?.end();
  }

  async #run(tree: ProcessTree, prompt: string, timeUp: AbortSignal): Promise<string> {
    const { child } = tree;
    let output = "";
    child.stdout.setEncoding("utf8").on("data", (text: string) => {
      if (output.length > MOST_OUTPUT) void tree.end();
      else output += text;
    });
    child.stdin.end(prompt);
    const how = await unlessAborted(tree.exited, timeUp).catch(async (error: unknown) => {
      child.kill("SIGINT");
      await waitUpTo(this.#launch.drainMs, tree.exited);
      throw error;
    });
    // Whatever it left running may hold its output open.
    await tree.end();
    await waitUpTo(this.#launch.drainMs, finished(child.stdout));
    if (output.length > MOST_OUTPUT) throw tree.failure(t("failure.endless"));
    if (how) throw tree.failure(how);
    return output;
  }
}

/** One JSON value, or one to a line. */
function eventsIn(output: string): unknown[] {
  const parsed = (text: string): unknown[] => {
    try {
      return [JSON.parse(text) as unknown].flat();
    } catch {
      return [];
    }
  };
  const whole = parsed(output);
  return whole.length > 0
    ? whole
    : output
        .split("\n")
        .filter((line) => line.startsWith("{"))
        .flatMap(parsed);
}

const valuesAt = (events: unknown[], path: string): string[] =>
  events
    .map((event) =>
      path.split(".").reduce((node, key) => (node as Record<string, unknown> | undefined)?.[key], event),
    )
    .filter((value) => typeof value === "string");
