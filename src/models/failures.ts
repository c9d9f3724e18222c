import { shorten } from "../base/wording.ts";
import { type Block, ModelError } from "./call.ts";
import { t } from "./lines.ts";
import type { Model } from "./models.ts";
import { WireError } from "./wires/wire.ts";

const failureOf = (error: unknown): WireError["failure"] => (error instanceof WireError ? error.failure : {});

export const statusOf = (error: unknown): number | undefined => failureOf(error).status;

export const isSilence = (error: unknown): boolean => failureOf(error).kind === "silent";

const isOutOfCredit = (error: unknown): boolean =>
  statusOf(error) === 402 || failureOf(error).isOutOfCredit === true;

/** The prompt, with the answer that was asked for, is more than the model's context holds. */
export const isOverflow = (error: unknown): error is WireError =>
  error instanceof WireError &&
  [400, 413, 422].includes(statusOf(error) ?? 400) &&
  /too long|context.?(size|length|window)/i.test(error.message);

/** Whether another try may go better. */
export function mayPass(error: unknown): boolean {
  // An error without a status is a lost connection or a stream that ended early.
  const status = statusOf(error) ?? 500;
  const passing = error instanceof WireError && (status >= 500 || [408, 409, 429].includes(status));
  return passing && !isOutOfCredit(error) && !isSilence(error) && !isOverflow(error);
}

/** How long the server asks us to wait, or 0. */
export function askedWaitMs(error: unknown): number {
  const { headers } = failureOf(error);
  const asked = Number(headers?.get("retry-after-ms")) || Number(headers?.get("retry-after")) * 1000;
  return asked > 0 ? asked : 0;
}

/** The attachments that this error may be about. */
export function suspectsOf(error: unknown, shared: Block[]): Block[] {
  // llama.cpp answers 500 when its model cannot see, and OpenRouter 404.
  if (!(error instanceof WireError) || ![400, 404, 413, 415, 422, 500].includes(statusOf(error) ?? 0))
    return [];
  const { message: words, failure } = error;
  const named = shared[failure.block ?? NaN];
  if (named) return named.kind === "text" ? [] : [named];
  const about = {
    text: false,
    image: (failure.status === 404 ? /image input/i : /image|vision|multimodal/i).test(words),
    pdf: failure.status !== 404 && /pdf|document\b|too long/i.test(words),
  };
  return shared.filter(({ kind }) => about[kind]);
}

export const refusedAttachments = (model: Model, blocks: Block[]): ModelError =>
  new ModelError("attachment", t("file.unreadable", { model: model.name }), blocks);

/** The line that a room is told. Errors that are not the model's are returned as they are. */
export function explain(error: unknown, { name, provider, isLocal }: Model): unknown {
  if (!(error instanceof WireError)) return error;
  const failed = (line: string): ModelError => new ModelError("failed", line);
  const { message: words, failure } = error;
  const { status, kind } = failure;
  if (isOutOfCredit(error)) {
    return failed(t("server.noCredit", { setting: provider.keySetting }));
  }
  if (status === 401 || status === 403) {
    return failed(t("server.badKey", { model: name, setting: provider.keySetting }));
  }
  if (status === 404) {
    return failed(t("server.unknownModel", { model: name, setting: provider.urlSetting }));
  }
  if (status === 413 || isOverflow(error)) {
    return new ModelError("too-large", t("prompt.tooLong", { model: name }));
  }
  if (status === 429) return failed(t("server.rateLimit", { model: name }));
  if (kind === "silent") {
    const setting = `${provider.prefix}_TIMEOUT`;
    return failed(t("server.silent", { model: name, seconds: provider.silenceMs / 1000, setting }));
  }
  if (status === undefined && !kind) {
    return failed(t("server.noAnswer", { model: name, setting: provider.urlSetting }));
  }
  const said = shorten(provider.key ? words.replaceAll(provider.key, "…") : words, 200);
  // Waiting does not mend one's own server, which says what is wrong, such as too little memory for the model.
  if (status === 500 && isLocal) return failed(t("server.failed", { model: name, said }));
  if (status === undefined || status >= 500) return failed(t("server.down", { model: name }));
  return failed(t("server.refused", { model: name, said }));
}
