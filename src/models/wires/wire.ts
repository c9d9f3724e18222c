// All that a wire format does is translate: a request to its server's words, and the reply or error back.
import type { Tokens } from "../cost.ts";
import type { ModelRequest, Reply } from "../request.ts";
import type { Api, Provider } from "../settings.ts";
import type { ListedModel } from "./model-list.ts";

/** One server, in the format that it speaks. It tries nothing again, and every failure of a call is a `WireError`. */
export interface Wire {
  stream(request: ModelRequest, options: StreamOptions): Promise<Reply>;
  /** The request's input in tokens; nothing if the server cannot count. */
  count(request: ModelRequest, signal: AbortSignal): Promise<number | undefined>;
  list(signal: AbortSignal): Promise<ListedModel[]>;
}

export interface StreamOptions {
  signal: AbortSignal;
  /** Where the prompt cache is marked, as in `CachePlan`. */
  marks?: number[];
  onRequest?: (body: unknown) => void;
  /** Called as the reply grows. It must not throw. */
  onProgress?: (progress: Progress) => void;
}

export interface Progress {
  text: string;
  /** What the server has counted so far. */
  counted: Partial<Tokens>;
  /** The prompt has been read, and the answer has begun. */
  hasBegun: boolean;
}

interface Failure {
  /** Absent where there is no reply, or it broke off. */
  status?: number;
  /** Where there is no status: the server said nothing for too long, or reported a fault in the middle of its reply. */
  kind?: "silent" | "reported";
  isOutOfCredit?: boolean;
  headers?: Headers;
  /** The block of `shared` that the server named. */
  block?: number;
}

/** The message is what the server said. Servers differ too much for there to be a code to go by. */
export class WireError extends Error {
  readonly failure: Failure;

  constructor(words: string, failure: Failure = {}) {
    super(words);
    this.failure = failure;
  }
}

/** A library costs start-up time and memory, so it loads only when a server that needs it is used. */
const WIRES: Record<Api, (provider: Provider) => Promise<Wire>> = {
  anthropic: async (provider) => new (await import("./messages/messages-wire.ts")).MessagesWire(provider),
  openai: async (provider) => new (await import("./chat/chat-wire.ts")).ChatWire(provider),
};

const wires = new WeakMap<Provider, Promise<Wire>>();

export function wireOf(provider: Provider): Promise<Wire> {
  const wire = wires.get(provider) ?? WIRES[provider.api](provider);
  wires.set(provider, wire);
  return wire;
}

/** Half an emoji, left where text was cut, would have the whole request refused. */
export const wellFormed = (text: string): string => text.replace(/\p{Surrogate}/gu, "\ufffd");

/** Takes away the headers that a library reads from this variable, which are meant for its own vendor alone. */
export function withoutHeadersOf(variable: string): Record<string, null> {
  const names = process.env[variable]?.match(/^[^:\n]+(?=:)/gm) ?? [];
  return Object.fromEntries(names.map((name) => [name.trim(), null]));
}
