import { z } from "zod";
import { markdownCode } from "../../base/code-span.ts";
import { cutTo } from "../../base/lists.ts";
import { shorten } from "../../base/wording.ts";
import { material } from "../../core/steps/material.ts";
import { environmentOf, sessionWith, type HostEnvironment } from "./agents/launch.ts";
import type { Agent } from "./agents/registry.ts";
import type { Transport } from "./agents/session.ts";
import type { Copies } from "./copies.ts";
import { t } from "./lines.ts";
import { prompt } from "./prompts.ts";
import type { Rules } from "./rules.ts";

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
  copies: Copies;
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
  host: HostEnvironment,
): Promise<T> {
  const { agent, transport, copies, context, timeUp, stopped } = attempt;
  const { readOrRepair } = await import("../../models/structured.ts");
  const copy = await copies.copyFor(agent.id);
  const { folder } = copy;
  const session = (copy.session ??= await sessionWith(agent, transport, {
    folder,
    env: environmentOf(agent, host),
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
      copy.session = undefined;
      throw error;
    }
  }

  try {
    const before = [...context, historyOf(question)];
    const text = await send(question.task, before);
    const repair = ({ faults }: { faults: string }): Promise<string> =>
      send(prompt("outside-repair", { faults }), [
        ...before,
        question.task,
        material("answer", text.slice(-20_000)),
      ]);
    return await readOrRepair(question.schema, text, repair, t("absent.malformed"));
  } finally {
    if (!stopped.aborted) {
      const { name } = agent;
      const actions = [...new Set(session.refused.splice(0))].map((action) => t(`action.${action}`));
      const changed = await copies.changesAt(copy);
      if (actions.length > 0) await attempt.warn(t("warning.refused", { name, actions }));
      if (changed.copy.length > 0)
        await attempt.warn(t("warning.changedCopy", { name, files: namesOf(changed.copy) }));
      if (changed.original.length > 0)
        await attempt.warn(t("warning.changedOriginal", { name, files: namesOf(changed.original) }));
    }
  }
}

const namesOf = (files: string[]): string[] =>
  cutTo(
    files.map((file) => markdownCode(shorten(file, 100))),
    5,
    (count) => t("moreFiles", { count }),
  );
