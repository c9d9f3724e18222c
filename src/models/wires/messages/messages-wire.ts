import { Anthropic, AnthropicError, APIConnectionTimeoutError, APIError } from "@anthropic-ai/sdk";
import type { ModelRequest, Reply } from "../../request.ts";
import type { Provider } from "../../settings.ts";
import { type ListedModel, listedIn } from "../model-list.ts";
import { type StreamOptions, type Wire, WireError, withoutHeadersOf } from "../wire.ts";
import { bodyOf } from "./body.ts";

const STOPS: Record<string, Reply["stop"]> = {
  max_tokens: "length",
  model_context_window_exceeded: "context-full",
  refusal: "refused",
  pause_turn: "paused",
  schema_enforcement_failed: "missed-schema",
};

/** Anthropic's Messages API. */
export class MessagesWire implements Wire {
  readonly #client: Anthropic;

  constructor({ url, key, keySetting, silenceMs }: Provider) {
    this.#client = new Anthropic({
      baseURL: url,
      // Given no key, the SDK would look for Anthropic credentials and send them to this server.
      apiKey: key ?? "none",
      defaultHeaders: keySetting === "ANTHROPIC_API_KEY" ? {} : withoutHeadersOf("ANTHROPIC_CUSTOM_HEADERS"),
      // Retries are ours: the SDK's wait without bound, and do not cover a stream cut short.
      maxRetries: 0,
      timeout: silenceMs,
      streamIdleTimeout: silenceMs,
      // Its debug log would hold what people wrote.
      logLevel: "off",
    });
  }

  async stream(
    request: ModelRequest,
    { signal, marks, onRequest, onProgress }: StreamOptions,
  ): Promise<Reply> {
    const body = bodyOf(request, marks ?? []);
    onRequest?.(body);
    const stream = this.#client.messages.stream(body, { signal });
    stream.on("streamEvent", (_, message) =>
      onProgress?.({
        text: textOf(message),
        counted: countOf(message),
        hasBegun: message.content.length > 0,
      }),
    );
    const message = await stream.finalMessage().catch(translate);
    const { content, stop_reason } = message;
    return {
      text: textOf(message),
      stop: STOPS[stop_reason ?? ""] ?? "done",
      toolCalls: content.filter((block) => block.type === "tool_use"),
      citations: content
        .flatMap((block) => (block.type === "text" && block.citations) || [])
        .filter((citation) => citation.type === "web_search_result_location"),
      counted: countOf(message),
      echo: content,
    };
  }

  async count(request: ModelRequest, signal: AbortSignal): Promise<number | undefined> {
    const { model, system, messages, output_config, tools, tool_choice } = bodyOf(request, []);
    try {
      const body = { model, system, messages, output_config, tools, tool_choice };
      const { input_tokens } = await this.#client.messages.countTokens(body, { signal });
      return Number.isInteger(input_tokens) && input_tokens > 0 ? input_tokens : undefined;
    } catch (error) {
      if (error instanceof APIError && [404, 405, 501].includes(Number(error.status))) return undefined;
      return translate(error);
    }
  }

  async list(signal: AbortSignal): Promise<ListedModel[]> {
    const { data } = await this.#client.models.list({}, { signal }).catch(translate);
    return listedIn(data);
  }
}

const textOf = ({ content }: Anthropic.Message): string =>
  content.map((block) => (block.type === "text" ? block.text : "")).join("");

const countOf = ({ usage }: Anthropic.Message): Reply["counted"] => ({
  inputTokens: usage.input_tokens || 0,
  cacheWriteTokens: usage.cache_creation_input_tokens ?? 0,
  cacheReadTokens: usage.cache_read_input_tokens ?? 0,
  outputTokens: usage.output_tokens || 0,
  searches: usage.server_tool_use?.web_search_requests ?? 0,
});

function translate(error: unknown): never {
  if (!(error instanceof AnthropicError)) throw error;
  if (error instanceof APIConnectionTimeoutError) throw new WireError(error.message, { kind: "silent" });
  if (!(error instanceof APIError)) throw new WireError(error.message);
  const { status, type, headers, errorCode, apiMessage, message } = error as APIError;
  const words = apiMessage ?? message;
  const block = /messages\.0\.content\.(\d+)/.exec(words)?.[1];
  throw new WireError(words, {
    status,
    kind: type && !status ? "reported" : undefined,
    isOutOfCredit: errorCode === "enforced_spend_limit_reached",
    headers,
    block: block === undefined ? undefined : Number(block),
  });
}
