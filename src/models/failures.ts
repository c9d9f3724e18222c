import type * as Sdk from "@anthropic-ai/sdk";
import { shorten } from "../base/wording.ts";
import { type Block, ModelError } from "./call.ts";
import { t } from "./lines.ts";
import type { Model } from "./models.ts";
import { AnthropicError, APIConnectionTimeoutError, APIError } from "./sdk.ts";

const apiErrorOf = (error: unknown): Sdk.APIError | undefined =>
  error instanceof APIError ? (error as Sdk.APIError) : undefined;

export const statusOf = (error: unknown): number | undefined => apiErrorOf(error)?.status;

const isOutOfCredit = (error: unknown): boolean =>
  statusOf(error) === 402 || apiErrorOf(error)?.errorCode === "enforced_spend_limit_reached";

/** What the server said. Servers differ too much for there to be a code to go by. */
const wordsOfServer = (error: unknown): string =>
  apiErrorOf(error)?.apiMessage ?? apiErrorOf(error)?.message ?? "";

/** Whether another try may go better. */
export function mayPass(error: unknown): boolean {
  // An error without a status is a lost connection or a stream that ended early.
  const status = statusOf(error) ?? 500;
  const passing = error instanceof AnthropicError && (status >= 500 || [408, 409, 429].includes(status));
  return passing && !isOutOfCredit(error) && !(error instanceof APIConnectionTimeoutError);
}

/** How long the server asks us to wait, or 0. */
export function askedWaitMs(error: unknown): number {
  const headers = apiErrorOf(error)?.headers;
  const asked = Number(headers?.get("retry-after-ms")) || Number(headers?.get("retry-after")) * 1000;
  return asked > 0 ? asked : 0;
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
  new ModelError("attachment", t("file.unreadable", { model: model.name }), blocks);

/** The line that a room is told. Errors that are not the model's are returned as they are. */
export function explain(error: unknown, { name, provider }: Model): unknown {
  if (!(error instanceof AnthropicError)) return error;
  const failed = (line: string): ModelError => new ModelError("failed", line);
  const status = statusOf(error);
  const words = wordsOfServer(error);
  if (isOutOfCredit(error)) {
    return failed(t("server.noCredit", { setting: provider.keySetting }));
  }
  if (status === 401 || status === 403) {
    return failed(t("server.badKey", { model: name, setting: provider.keySetting }));
  }
  if (status === 404) {
    return failed(t("server.unknownModel", { model: name, setting: provider.urlSetting }));
  }
  if (status === 413 || (status === 400 && /too long|context.(size|length|window)/i.test(words))) {
    return new ModelError("too-large", t("prompt.tooLong", { model: name }));
  }
  if (status === 429) return failed(t("server.rateLimit", { model: name }));
  if (status === undefined && !apiErrorOf(error)?.type) {
    return failed(t("server.noAnswer", { model: name, setting: provider.urlSetting }));
  }
  if (status === undefined || status >= 500) return failed(t("server.down", { model: name }));
  const said = shorten(provider.key ? words.replaceAll(provider.key, "…") : words, 200);
  return failed(t("server.refused", { model: name, said }));
}
