import { z } from "zod";
import { cutTo } from "../../base/lists.ts";
import { countOf, listOf, shorten } from "../../base/wording.ts";
import { material } from "../../core/steps/material.ts";
import { ModelError } from "../../models/call.ts";
import { environmentOf, sessionWith, type Surroundings } from "./agents/launch.ts";
import type { Agent } from "./agents/registry.ts";
import type { Transport } from "./agents/session.ts";
import { prompt } from "./prompts.ts";
import type { Rules } from "./rules.ts";
import type { Site } from "./site.ts";

export interface Question<T> {
  schema: z.ZodType<T>;
  task: string;
  /** What the seat said in earlier rounds, for one that does not remember. */
  said: string[];
  /** When the time budget runs out. */
  deadline: number;
}

export const historyOf = ({ said }: { said: string[] }): string =>
  said.length > 0 ? prompt("history", { said: material("said", said.join("\n")) }) : "";

interface Attempt {
  agent: Agent;
  transport: Transport;
  site: Site;
  /** What a new session is told first. */
  context: string[];
  timeUp: AbortSignal;
  stopped: AbortSignal;
  warn(text: string): Promise<void>;
}

/** One attempt at a turn by an outside agent, with one repair. If it fails, the agent's processes are gone. */
export async function askOutside<T>(
  question: Question<T>,
  attempt: Attempt,
  { drainMs, graceMs }: Rules,
  surroundings: Surroundings,
): Promise<T> {
  const { agent, transport, site, context, timeUp, stopped } = attempt;
  const { readAnswer } = await import("../../models/structured.ts");
  const desktop = await site.desktopOf(agent.id);
  const { folder } = desktop;
  const session = (desktop.session ??= await sessionWith(agent, transport, {
    folder,
    env: environmentOf(agent, surroundings),
    drainMs,
    graceMs,
  }));
  const form = prompt("outside-form", {
    schema: JSON.stringify(z.toJSONSchema(question.schema, { io: "input" })),
  });

  async function send(task: string, unlessRemembered: string[]): Promise<string> {
    try {
      stopped.throwIfAborted();
      const parts = [...(session.remembers ? [] : unlessRemembered), task, form];
      // Agents cite files by their full paths, which mean nothing once the copy is gone.
      return (await session.ask(parts.filter(Boolean).join("\n\n"), timeUp)).replaceAll(`${folder}/`, "");
    } catch (error) {
      await session.close();
      desktop.session = undefined;
      throw error;
    }
  }

  try {
    const before = [...context, historyOf(question)];
    const text = await send(question.task, before);
    const first = readAnswer(question.schema, text);
    if ("value" in first) return first.value;
    const repair = prompt("outside-repair", { faults: first.faults });
    const second = readAnswer(
      question.schema,
      await send(repair, [...before, question.task, material("answer", text.slice(-20_000))]),
    );
    if ("value" in second) return second.value;
    throw new ModelError("malformed", "It twice answered in the wrong form, so it counts as absent.");
  } finally {
    if (!stopped.aborted) {
      const refused = [...new Set(session.refused.splice(0))];
      const { copy, original } = await site.changesAt(desktop);
      if (refused.length > 0)
        await attempt.warn(`${agent.name} asked to ${listOf(refused)}, and was refused.`);
      if (copy.length > 0) await attempt.warn(`${agent.name} changed its throwaway copy: ${namesOf(copy)}.`);
      if (original.length > 0)
        await attempt.warn(
          `The repository itself changed during ${agent.name}'s turn: ${namesOf(original)}. Check it.`,
        );
    }
  }
}

function namesOf(files: string[]): string {
  const named = files.map((file) => `\`${shorten(file.replaceAll("`", "'"), 100)}\``);
  return listOf(cutTo(named, 5, (more) => countOf(more, "more file")));
}
