import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { sha256, shuffledBy } from "../../src/base/digest.ts";
import { Problem } from "../../src/base/problem.ts";
import { Reading } from "../../src/core/commands/reading/read.ts";
import type { Services } from "../../src/core/commands/verb.ts";
import type { Call } from "../../src/models/call.ts";
import { jsonSchemaOf } from "../../src/models/structured.ts";
import { prompt } from "../measure.ts";
import { handle, type Handled, MESSAGES } from "./measure.ts";
import type { Typed } from "./messages.ts";

const IN_A_FILE = 15;

export const RECORDING = new URL("../../test/replay/answers/words.json", import.meta.url);

/** By `keyOf`. Nothing in it holds a prompt's wording, so prompts can change. */
export interface Recording {
  writtenBy: "model";
  answers: Record<string, { reading?: Reading; done: string }>;
}

export const keyOf = ([situation, text]: Typed): string => `${situation}: ${text}`;

const sharedIn = ({ prompt: { shared } }: Call): string =>
  shared.map((block) => (block.kind === "text" ? block.text : "")).join("\n");

function fileText(calls: Call[]): string {
  const openings = [...new Set(calls.map(sharedIn))];
  return [
    prompt("batch-reader", { count: calls.length }),
    `===== SYSTEM\n${calls[0]?.prompt.rules}`,
    `===== SCHEMA\n${JSON.stringify(jsonSchemaOf(Reading))}`,
    ...openings.map((text, index) => `===== OPENING ${index + 1}\n${text}`),
    ...calls.map(
      (call, index) =>
        `===== REQUEST ${index + 1}, after OPENING ${openings.indexOf(sharedIn(call)) + 1}\n${call.prompt.task}`,
    ),
  ].join("\n\n");
}

function answersIn(path: string, count: number): Reading[] {
  try {
    const byNumber = z.record(z.string(), Reading).parse(JSON.parse(readFileSync(path, "utf8")));
    return Array.from({ length: count }, (_, index) => Reading.parse(byNumber[index + 1]));
  } catch {
    throw new Problem(
      `${path} must be one JSON object with an answer that fits the schema under each of "1" to "${count}".`,
    );
  }
}

/** Writes the requests that have no answer yet. Once all have one, handles every message by them. */
export async function withReaders(
  folder: string,
  services: Services,
): Promise<{ waiting: string[] } | { handled: Handled[]; recording: Recording }> {
  mkdirSync(folder, { recursive: true });
  const asked: { typed: Typed; call: Call }[] = [];
  // In an order that tells nothing of what is meant.
  for (const message of shuffledBy(MESSAGES, keyOf))
    await handle(
      message,
      services,
      async (call, _, typed) => (asked.push({ typed, call }), { commands: [] }),
    );

  const readings = new Map<Typed, Reading | undefined>();
  const waiting: string[] = [];
  while (asked.length > 0) {
    const batch = asked.splice(0, IN_A_FILE);
    const text = fileText(batch.map(({ call }) => call));
    const path = join(folder, sha256(text).slice(0, 12));
    writeFileSync(`${path}.request.txt`, text);
    const answers = existsSync(`${path}.answer.txt`) ? answersIn(`${path}.answer.txt`, batch.length) : [];
    if (answers.length === 0) waiting.push(`${path}.request.txt`);
    for (const [index, { typed }] of batch.entries()) readings.set(typed, answers[index]);
  }
  if (waiting.length > 0) return { waiting };

  const handled = await Promise.all(
    MESSAGES.map((typed) => handle(typed, services, async () => readings.get(typed) ?? { commands: [] })),
  );
  const answers = Object.fromEntries(
    handled.map(({ typed, done }) => [keyOf(typed), { reading: readings.get(typed), done }]),
  );
  return { handled, recording: { writtenBy: "model", answers } };
}
