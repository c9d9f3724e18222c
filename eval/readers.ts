import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { sha256 } from "../src/base/digest.ts";
import { Problem } from "../src/base/problem.ts";
import { prompt } from "./measure.ts";
import { type Answer, type ModelRequest, type StandIn, startStandIn, textOf } from "./stand-in.ts";

/** Someone who answers requests in files, in place of a model's API. */
export interface Readers extends StandIn {
  /** Resolves as `work` does, or to nothing once it can only wait for answers. */
  unlessWaiting<T>(work: Promise<T>): Promise<T | undefined>;
  /** The request files that this run wrote. */
  waiting: Set<string>;
}

const REQUEST = ".request.txt";
const ANSWER = ".answer.txt";
/** A request that comes later than this after the one before is written by the next run. */
const QUIET_MS = 1_500;
const TODAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "full", timeZone: "UTC" });

/** A request is named by its words, so each run replays the answers so far and reaches the next requests. */
export async function startReaders(folder: string, quietMs = QUIET_MS): Promise<Readers> {
  mkdirSync(folder, { recursive: true });
  for (const name of readdirSync(folder))
    if (name.endsWith(REQUEST) && !existsSync(join(folder, name.replace(REQUEST, ANSWER))))
      rmSync(join(folder, name));

  const waiting = new Set<string>();
  let unanswered = 0;
  let lastAt = 0;
  const standIn = await startStandIn((request) => {
    lastAt = Date.now();
    const text = requestText(request);
    const path = join(folder, sha256(withoutOrder(text)).slice(0, 12));
    if (existsSync(path + ANSWER)) return answerIn(readFileSync(path + ANSWER, "utf8"));
    writeFileSync(path + REQUEST, text);
    waiting.add(path + REQUEST);
    unanswered++;
    return undefined;
  });

  async function unlessWaiting<T>(work: Promise<T>): Promise<T | undefined> {
    const before = unanswered;
    const ended = work.then((value) => ({ value }));
    for (;;) {
      const outcome = await Promise.race([ended, sleep(50)]);
      if (outcome) return outcome.value;
      if (unanswered > before && Date.now() - lastAt > quietMs) return undefined;
    }
  }
  return { ...standIn, waiting, unlessWaiting };
}

const TURN =
  /<(?:message|post) (?:id="\d+" )?(from="[^"]*"(?: role="persona")?>\n[^]*?\n<\/(?:message|post)>)/g;

/** Personas who speak side by side are numbered and ordered by chance, which must not make a request new. */
function withoutOrder(text: string): string {
  const turns = [...text.matchAll(TURN)].map(([, turn = ""]) => turn);
  return text.replace(TURN, "<turn>") + turns.sort().join("");
}

function requestText({ system, messages, tools = [], tool_choice, output_config }: ModelRequest): string {
  const mayCall = tools.length > 0 && tool_choice?.type !== "none";
  const schema = output_config?.format?.schema;
  return [
    prompt("reader", { calls: mayCall ? prompt("reader-calls") : "" }),
    `===== SYSTEM\n${textOf(system)}`,
    ...(mayCall
      ? [
          `===== TOOLS\n${tools.map((tool) => JSON.stringify({ ...tool, cache_control: undefined })).join("\n")}`,
        ]
      : []),
    ...messages.map(({ role, content }) => `===== ${role.toUpperCase()}\n${textOf(content)}`),
    ...(schema ? [`===== SCHEMA\n${JSON.stringify(schema)}`] : []),
  ]
    .join("\n\n")
    .replaceAll(TODAY.format(), "a weekday");
}

const Calls = z.object({ tool_calls: z.array(z.object({ name: z.string(), input: z.unknown() })).min(1) });

/** Anything but tool calls goes to the product as it is, which asks for a repair as it would of a model. */
function answerIn(text: string): Answer {
  try {
    return { calls: Calls.parse(JSON.parse(text)).tool_calls };
  } catch {
    return { text };
  }
}

export function refuseInside(project: string, folder: string): void {
  if (`${folder}/`.startsWith(project))
    throw new Problem(
      "--readers takes a folder outside this project, where a reader cannot find the labels.",
    );
}
