import { LRUCache } from "lru-cache";
import { MINUTE_MS } from "../base/time.ts";
import { ModelError } from "./call.ts";
import { promptTokensOf } from "./cost.ts";
import { refusedAttachments } from "./failures.ts";
import { t } from "./lines.ts";
import type { Model } from "./models.ts";
import { contextInOllama, isBlindInOllama, isOllama } from "./ollama.ts";
import { fewestTokens, requestTokens } from "./prompt-size.ts";
import type { ModelRequest, Reply } from "./request.ts";
import { contextOf } from "./server-context.ts";

/** After this, a server that was restarted with a larger context gets longer prompts again. */
const REMEMBERED_MS = 10 * MINUTE_MS;
/** The part of a context that a prompt is laid out to fill. The rest is for the answer. */
const PROMPT_SHARE = 0.75;

/** How llama.cpp, and OpenAI and its followers, word the context's size and the prompt's. */
const CONTEXT = /context (?:size|length|window)(?: is| of)?(?: only)? \(?(\d+)/i;
const NEEDED = /(?:request \(|resulted in |request has )(\d+)/i;

/** How much each model's context holds, in tokens as we estimate them: by a setting, or by what its server has shown. */
export class ContextSizes {
  readonly #shown = new LRUCache<string, { size: number; context?: number }>({
    max: 1_000,
    ttl: REMEMBERED_MS,
  });
  /** Ollama's context when it last answered. */
  readonly #loaded = new Map<string, number>();

  of({ name, provider }: Model): number {
    return Math.min(
      provider.context,
      this.#shown.get(name)?.size ?? Infinity,
      this.#loaded.get(name) ?? Infinity,
    );
  }

  promptLimit(model: Model): number {
    return Math.floor(this.of(model) * PROMPT_SHARE);
  }

  /** Asks for no longer an answer than there is room for, since vLLM would refuse the request. */
  fitted(request: ModelRequest): ModelRequest {
    const { model, maxTokens } = request;
    const size = this.of(model);
    if (size === Infinity) return request;
    const tokens = requestTokens(request);
    // What a server has shown may be out of date, so only the setting refuses a prompt unsent.
    if (tokens > model.provider.context) throw tooLong(model, model.provider.context);
    const room = Math.max(size - tokens, size - this.promptLimit(model));
    return { ...request, maxTokens: Math.min(maxTokens, room) };
  }

  /** The error for an answer that `fitted` left too little room for. */
  noRoomToAnswer(model: Model): ModelError {
    return tooLong(model, this.#shown.get(model.name)?.context ?? this.#loaded.get(model.name));
  }

  /** Learns from a server's refusal of a request that was sent when the context was taken to be `believed`. */
  refused(request: ModelRequest, believed: number, words: string): ModelError {
    const [context, needed] = [CONTEXT, NEEDED].map(
      (pattern) => Number(pattern.exec(words)?.[1]) || undefined,
    );
    return this.#overflowed(request, believed, context, needed);
  }

  /** Throws if the context cut the prompt or the reply short. */
  async check(request: ModelRequest, believed: number, reply: Reply): Promise<void> {
    const { model, prompt } = request;
    const read = promptTokensOf(reply.counted);
    if (!isOllama(model, reply)) {
      // llama.cpp ends an answer when the context is full, as it does one that has reached its length.
      const context = model.isLocal && reply.stop === "length" ? await contextOf(model, reply) : undefined;
      const isFull = context && read + (reply.counted.outputTokens ?? 0) >= context - 1;
      if (isFull) throw this.#overflowed(request, believed, context, read);
      return;
    }
    const images = prompt.shared.filter(({ kind }) => kind === "image");
    if (images.length > 0 && (await isBlindInOllama(model))) throw refusedAttachments(model, images);
    const context = await contextInOllama(model);
    if (!context) return;
    if (context !== this.#loaded.get(model.name)) this.#shown.delete(model.name);
    this.#loaded.set(model.name, context);
    // It drops the oldest blocks, and then cuts what is left to the context.
    const wasCut = read > 0 && (read >= context || read < fewestTokens(prompt));
    const textTokens = requestTokens({ ...request, prompt: { ...prompt, sizes: new Map() } });
    if (textTokens > context || (wasCut && textTokens > context / 3))
      throw this.#overflowed(request, believed, context);
  }

  #overflowed(request: ModelRequest, believed: number, context?: number, needed?: number): ModelError {
    const { model } = request;
    const tokens = requestTokens(request);
    // Some text takes more tokens than we estimate, and a server may not say by how much, or even how many it holds.
    const told = context ? context * Math.min(1, tokens / (needed ?? tokens)) : tokens;
    const size = Math.floor(
      told < believed || tokens > believed ? told : Math.max(tokens, believed * PROMPT_SHARE),
    );
    if (size < this.of(model)) this.#shown.set(model.name, { size, context });
    return tooLong(model, context);
  }
}

const tooLong = ({ name }: Model, tokens?: number): ModelError =>
  new ModelError(
    "too-large",
    tokens ? t("prompt.smallContext", { model: name, tokens }) : t("prompt.tooLong", { model: name }),
  );
