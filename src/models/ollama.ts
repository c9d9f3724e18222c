// Ollama cuts a long prompt and drops an image without a word. Only its own API shows that it did.
import { z } from "zod";
import type { Model } from "./models.ts";
import type { Reply } from "./request.ts";

const TIMEOUT_MS = 5_000;

/** Over the Messages API it does not name itself, so its usual port stands for it. */
export const isOllama = ({ provider }: Model, { software }: Reply): boolean =>
  software === "fp_ollama" || provider.url.endsWith(":11434");

/** Nothing if there is no such answer, as behind a gateway. */
async function ask<T>(
  { provider }: Model,
  path: string,
  schema: z.ZodType<T>,
  body?: object,
): Promise<T | undefined> {
  const answer: unknown = await fetch(`${provider.url.replace(/\/v1$/, "")}/api/${path}`, {
    ...(body && { method: "POST", body: JSON.stringify(body) }),
    headers: provider.key ? { authorization: `Bearer ${provider.key}` } : {},
    redirect: "error",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  })
    .then((response) => response.json())
    .catch(() => undefined);
  return schema.safeParse(answer).data;
}

const Loaded = z.object({
  models: z.array(z.object({ name: z.string(), context_length: z.number().positive() })),
});

/** The context of a model that is loaded, as it is just after a reply. */
export async function contextInOllama(model: Model): Promise<number | undefined> {
  const names = [model.id, `${model.id}:latest`].map((name) => name.toLowerCase());
  const loaded = await ask(model, "ps", Loaded);
  return loaded?.models.find(({ name }) => names.includes(name.toLowerCase()))?.context_length;
}

export async function isBlindInOllama(model: Model): Promise<boolean> {
  const shown = await ask(model, "show", z.object({ capabilities: z.array(z.string()) }), {
    model: model.id,
  });
  return shown !== undefined && !shown.capabilities.includes("vision");
}
