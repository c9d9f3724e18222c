import { APIConnectionTimeoutError, APIError, OpenAI } from "openai";
import { messageOf } from "../../../base/problem.ts";
import type { ModelRequest, Reply } from "../../request.ts";
import type { Provider } from "../../settings.ts";
import { type ListedModel, listedIn } from "../model-list.ts";
import { type StreamOptions, type Wire, WireError, withoutHeadersOf } from "../wire.ts";
import { bodyOf } from "./body.ts";
import { Chunks } from "./chunks.ts";
import { changeAfter, type Dialect, dialectOf } from "./dialect.ts";

/** OpenAI's Chat Completions, which most other vendors and local servers speak too. */
export class ChatWire implements Wire {
  readonly #client: OpenAI;
  readonly #silenceMs: number;
  readonly #dialects = new Map<string, Dialect>();

  constructor({ url, key = "none", silenceMs }: Provider) {
    this.#silenceMs = silenceMs;
    this.#client = new OpenAI({
      baseURL: url,
      // Whatever is left unset, the SDK takes from the OPENAI_ variables and sends to this server.
      apiKey: key,
      adminAPIKey: null,
      organization: null,
      project: null,
      defaultHeaders: { ...withoutHeadersOf("OPENAI_CUSTOM_HEADERS"), Authorization: `Bearer ${key}` },
      maxRetries: 0,
      timeout: silenceMs,
      // Its debug log would hold what people wrote.
      logLevel: "off",
    });
  }

  async stream(request: ModelRequest, options: StreamOptions): Promise<Reply> {
    const dialect = this.#dialects.get(request.model.id) ?? dialectOf(request.model);
    this.#dialects.set(request.model.id, dialect);
    for (;;) {
      const body = bodyOf(request, dialect);
      options.onRequest?.(body);
      const chunks = new Chunks();
      try {
        return await this.#read(body, chunks, options);
      } catch (error) {
        const change = error instanceof WireError && !chunks.hasBegun && changeAfter(error, body);
        if (!change) throw error;
        Object.assign(dialect, change);
      }
    }
  }

  async #read(
    body: OpenAI.ChatCompletionCreateParamsStreaming,
    chunks: Chunks,
    { signal, onProgress }: StreamOptions,
  ): Promise<Reply> {
    // The SDK's own time limit ends with the headers.
    const hangUp = new AbortController();
    const abort = (): void => hangUp.abort();
    const silence = setTimeout(abort, this.#silenceMs);
    signal.addEventListener("abort", abort);
    try {
      signal.throwIfAborted();
      for await (const chunk of await this.#client.chat.completions.create(body, { signal: hangUp.signal })) {
        silence.refresh();
        chunks.add(chunk);
        onProgress?.(chunks);
      }
      return chunks.whole();
    } catch (error) {
      const isSilent = hangUp.signal.aborted && !signal.aborted;
      throw isSilent ? new WireError("The server said nothing.", { kind: "silent" }) : translated(error);
    } finally {
      clearTimeout(silence);
      signal.removeEventListener("abort", abort);
    }
  }

  count(): Promise<undefined> {
    return Promise.resolve(undefined);
  }

  async list(signal: AbortSignal): Promise<ListedModel[]> {
    const { data } = await this.#client.models
      .list({ signal })
      .catch((error: unknown) => Promise.reject(translated(error)));
    return listedIn(data);
  }
}

function translated(error: unknown): WireError {
  if (error instanceof WireError) return error;
  if (error instanceof APIConnectionTimeoutError) return new WireError(error.message, { kind: "silent" });
  // A stream that breaks off throws whatever `fetch` did.
  if (!(error instanceof APIError)) return new WireError(messageOf(error));
  const { status, error: said, code, headers, message } = error as APIError;
  return new WireError(message.replace(/^\d{3} /, ""), {
    // In the middle of a stream, llama.cpp, LiteLLM and OpenRouter give the status as the code.
    status: status ?? (/^[45]\d\d$/.test(String(code)) ? Number(code) : undefined),
    kind: said && !status ? "reported" : undefined,
    isOutOfCredit: code === "insufficient_quota",
    headers,
  });
}
