import { DiscordAPIError, RateLimitError, RESTJSONErrorCodes as Code } from "discord.js";
import { DeliveryError, ThreadDeleted } from "../../core/room/platform.ts";
import { t } from "./lines.ts";

export const BAD_TOKEN =
  "Discord refused DISCORD_TOKEN: reset it on the Bot page at https://discord.com/developers/applications and set the new one.";
export const MISSING_INTENT =
  "The bot may not read messages: turn on Message Content Intent on the Bot page at https://discord.com/developers/applications.";

const GONE = [Code.UnknownGuild, Code.UnknownMessage];
const LOCKED = [Code.ThreadLocked, Code.InvalidActionOnArchivedThread];
const FORBIDDEN = [Code.MissingAccess, Code.MissingPermissions];
const NEVER_SENT = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "ENETUNREACH", "UND_ERR_CONNECT_TIMEOUT"];

/** The line for each of Discord's error codes. */
const REFUSALS = {
  30005: "tooManyRoles",
  30007: "tooManyChannelWebhooks",
  30058: "tooManyServerWebhooks",
  40005: "fileTooLarge",
  50007: "noDirectMessages",
  50024: "noThreads",
  160006: "tooManyThreads",
  200000: "autoMod",
  240000: "harmfulLink",
} as const;

export const hasCode = (error: unknown, ...codes: number[]): boolean =>
  error instanceof DiscordAPIError && codes.includes(Number(error.code));

/** For `catch`, where the thing asked for may well not be there. */
export function unlessUnknown(error: unknown): undefined {
  if (error instanceof DiscordAPIError && error.status === 404) return undefined;
  throw error;
}

/** Keeps nothing of the library's error but its numbers, since its address holds the webhook's token. */
export function classify(error: unknown, ifForbidden?: string): DeliveryError {
  if (error instanceof DeliveryError) return error;
  if (error instanceof RateLimitError) {
    const waitMs = Math.max(error.retryAfter, 100);
    return new DeliveryError("wait", t("slowDown"), waitMs);
  }
  if (!(error instanceof DiscordAPIError)) {
    const cause = error instanceof Error ? (error.cause as NodeJS.ErrnoException | undefined) : undefined;
    return NEVER_SENT.includes(cause?.code ?? "")
      ? new DeliveryError("wait", t("unreachable"), 1000)
      : new DeliveryError("unsure", t("unclear"));
  }
  if (hasCode(error, Code.UnknownChannel)) return new ThreadDeleted(t("deleted"));
  if (hasCode(error, ...GONE)) return new DeliveryError("gone", t("deleted"));
  if (hasCode(error, ...LOCKED)) return new DeliveryError("gone", t("locked"));
  if (ifForbidden && hasCode(error, ...FORBIDDEN)) return new DeliveryError("refused", ifForbidden);
  if (error.status === 401) return new DeliveryError("refused", BAD_TOKEN);
  const unforeseen = t("refused", { status: error.status, code: error.code });
  const [, known] = Object.entries(REFUSALS).find(([code]) => hasCode(error, Number(code))) ?? [];
  return new DeliveryError("refused", known ? t(known) : unforeseen);
}

/** For `catch`: throws the failure as a `DeliveryError`. */
export const failWith =
  (ifForbidden?: string) =>
  (error: unknown): never => {
    throw classify(error, ifForbidden);
  };
