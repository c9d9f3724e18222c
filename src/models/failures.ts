import type * as Sdk from "@anthropic-ai/sdk";
import { shorten } from "../base/wording.ts";
import { type Block, ModelError } from "./call.ts";
import type { Model } from "./models.ts";
import { AnthropicError, APIConnectionTimeoutError, APIError } from "./sdk.ts";

const RETRIES = 3;
const FIRST_WAIT_MS = 400;
const LONGEST_WAIT_MS = 30_000;

const apiErrorOf = (error: unknown): Sdk.APIError | undefined =>
  error instanceof APIError ? (error as Sdk.APIError) : undefined;

export const statusOf = (error: unknown): number | undefined => apiErrorOf(error)?.status;

const isOutOfCredit = (error: unknown): boolean =>
  statusOf(error) === 402 || apiErrorOf(error)?.errorCode === "enforced_spend_limit_reached";

/** What the server said. Servers differ too much for there to be a code to go by. */
const wordsOfServer = (error: unknown): string =>
  apiErrorOf(error)?.apiMessage ?? apiErrorOf(error)?.message ?? "";

/** How long to wait before the next try, or nothing if there should be none. */
export function retryDelay(error: unknown, retries: number): number | undefined {
  // An error without a status is a lost connection or a stream that ended early.
  const status = statusOf(error) ?? 500;
  const passing = error instanceof AnthropicError && (status >= 500 || [408, 409, 429].includes(status));
  if (!passing || retries >= RETRIES || isOutOfCredit(error) || error instanceof APIConnectionTimeoutError) {
    return undefined;
  }
  const headers = apiErrorOf(error)?.headers;
  const asked = Number(headers?.get("retry-after-ms")) || Number(headers?.get("retry-after")) * 1000;
  const delay = asked > 0 ? asked : FIRST_WAIT_MS * 2 ** retries * (0.75 + Math.random() / 2);
  return delay <= LONGEST_WAIT_MS ? delay : undefined;
}

/** The attachments that this error may be about. */
export function suspectsOf(error: unknown, shared: Block[]): Block[] {
  // llama.cpp answers 500 when its model cannot see.
  if (![400, 413, 415, 422, 500].includes(statusOf(error) ?? 0)) return [];
  const words = wordsOfServer(error);
  const named = shared[Number(/messages\.0\.content\.(\d+)/.exec(words)?.[1])];
  if (named) return named.kind === "text" ? [] : [named];
  const about = {
    text: false,
    image: /image|vision|multimodal/i.test(words),
    pdf: /pdf|document\b|too long/i.test(words),
  };
  return shared.filter(({ kind }) => about[kind]);
}

export const refusedAttachments = (model: Model, blocks: Block[]): ModelError =>
  new ModelError(
    "attachment",
    `${model.name} could not read the file: save it anew, or paste its text.`,
    blocks,
  );

/** The line that a room is told. Errors that are not the model's are returned as they are. */
export function explain(error: unknown, { name, provider }: Model): unknown {
  if (!(error instanceof AnthropicError)) return error;
  const failed = (line: string): ModelError => new ModelError("failed", line);
  const status = statusOf(error);
  const words = wordsOfServer(error);
  if (isOutOfCredit(error)) {
    return failed(
      `The account behind ${provider.keySetting} is out of credit: top it up or raise its spend limit.`,
    );
  }
  if (status === 401 || status === 403) {
    return failed(`The server for ${name} turned down the key: check ${provider.keySetting}.`);
  }
  if (status === 404) {
    return failed(
      `The server knows no model ${name}: check its name (PARTY_MODEL or the party file) and ${provider.urlSetting}.`,
    );
  }
  if (status === 413 || (status === 400 && /too long|context.(size|length|window)/i.test(words))) {
    return new ModelError(
      "too-large",
      `The prompt is too long for ${name}: open a new room with less material, or give the model a larger context.`,
    );
  }
  if (status === 429)
    return failed(`${name} is over its rate limit: try again in a minute, or lower PARTY_MAX_CALLS.`);
  if (status === undefined && !apiErrorOf(error)?.type) {
    return failed(
      `No whole answer came from ${name}: check the network, the server and ${provider.urlSetting}.`,
    );
  }
  if (status === undefined || status >= 500)
    return failed(`${name} is overloaded or down: try again in a minute.`);
  const said = shorten(provider.key ? words.replaceAll(provider.key, "…") : words, 200);
  return failed(`The server for ${name} refused the request ("${said}"): run partyline doctor.`);
}
