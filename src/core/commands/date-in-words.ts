import { z } from "zod";
import { promptFile } from "../../base/prompt-file.ts";
import { NotADate } from "../../dates/dates.ts";
import { wallClock } from "../../dates/zones.ts";
import { ModelError } from "../../models/call.ts";
import { knownZone } from "../room/known-zone.ts";
import { material } from "../steps/material.ts";
import { callerOf } from "./reading/read.ts";
import type { Needs, VerbRequest } from "./verb.ts";

const prompt = promptFile(new URL("date-in-words.md", import.meta.url));

const Restated = z.object({ when: z.string(), words: z.string().catch("") });
const LONGEST_WORDS = 400;
const WAIT_MS = 15_000;

export type DateNeeds = Needs<"models" | "store" | "platformAt">;

/**
 * Has the model put a time into words that the parser reads, so that the parser still checks it. `words` is the part
 * of the text that it went by. Nothing with no model, in a terminal, or if the model fails or finds no time.
 */
export async function restate(
  kind: "moment" | "recurrence",
  text: string,
  request: VerbRequest,
  services: DateNeeds,
): Promise<z.infer<typeof Restated> | undefined> {
  const { models } = services;
  const { place, author, platform, message } = request;
  if (models.offline || platform.inShell || !text.trim() || text.length > LONGEST_WORDS) return undefined;
  const at = message?.at ?? Date.now();
  const zone = (await knownZone(services, place, author)) ?? "UTC";
  const task = prompt(kind, { now: new Date(wallClock(at, zone)).toUTCString().slice(0, 22) });
  const shared = [{ kind: "text" as const, text: material("words", text) }];
  const caller = callerOf(request, WAIT_MS);
  try {
    const answer = await models.answer(
      Restated,
      { role: "record", prompt: { rules: "", shared, task }, maxTokens: 2048 },
      caller,
    );
    return answer.when.trim() ? answer : undefined;
  } catch (error) {
    if (error instanceof ModelError || caller.signal.aborted) return undefined;
    throw error;
  }
}

/** Reads a time with `parse`, and where that cannot, reads what the model makes of the words. */
export async function readOrRestate<T>(
  kind: "moment" | "recurrence",
  text: string,
  parse: (words: string) => Promise<T>,
  request: VerbRequest,
  services: DateNeeds,
): Promise<T> {
  try {
    return await parse(text);
  } catch (unread) {
    const restated = unread instanceof NotADate && (await restate(kind, text, request, services));
    if (!restated) throw unread;
    // The person is told of their own words, not of the model's.
    return parse(restated.when).catch((error: unknown) =>
      Promise.reject(error instanceof NotADate ? unread : error),
    );
  }
}
