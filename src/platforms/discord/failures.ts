import { DiscordAPIError, RateLimitError, RESTJSONErrorCodes as Code } from "discord.js";
import { DeliveryError, ThreadDeleted } from "../../core/room/platform.ts";

export const BAD_TOKEN =
  "Discord refused DISCORD_TOKEN: reset it on the Bot page at https://discord.com/developers/applications and set the new one.";
export const MISSING_INTENT =
  "The bot may not read messages: turn on Message Content Intent on the Bot page at https://discord.com/developers/applications.";

const DELETED = "That thread or channel has been deleted.";
const GONE = [Code.UnknownGuild, Code.UnknownMessage];
const LOCKED = [Code.ThreadLocked, Code.InvalidActionOnArchivedThread];
const FORBIDDEN = [Code.MissingAccess, Code.MissingPermissions];
const NEVER_SENT = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "ENETUNREACH", "UND_ERR_CONNECT_TIMEOUT"];

const REFUSALS: Record<number | string, string> = {
  30005: "This server has as many roles as Discord allows: delete some under Server Settings > Roles.",
  30007: "This channel has all its 15 webhooks and I need one: delete one under Edit Channel > Integrations.",
  30058: "This server has all its 1,000 webhooks: delete one under Server Settings > Integrations.",
  40005: "The file is larger than this server allows: `partyline data export` can still write it out.",
  50007:
    "That person does not accept direct messages from me: they can allow them in their privacy settings.",
  50024: "This kind of channel has no threads: call me in a text channel.",
  160006: "This server has as many active threads as Discord allows: close some.",
  200000:
    "This server's AutoMod blocked a post: a moderator can see the rule under Server Settings > AutoMod.",
  240000: "Discord blocked a post for a link that it takes to be harmful: ask again without the link.",
};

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
    return new DeliveryError("wait", "Discord asked me to slow down.", waitMs);
  }
  if (!(error instanceof DiscordAPIError)) {
    const cause = error instanceof Error ? (error.cause as NodeJS.ErrnoException | undefined) : undefined;
    return NEVER_SENT.includes(cause?.code ?? "")
      ? new DeliveryError("wait", "Discord cannot be reached: check the network and DISCORD_API_URL.", 1000)
      : new DeliveryError("unsure", "Discord gave no clear answer: see https://discordstatus.com.");
  }
  if (hasCode(error, Code.UnknownChannel)) return new ThreadDeleted(DELETED);
  if (hasCode(error, ...GONE)) return new DeliveryError("gone", DELETED);
  if (hasCode(error, ...LOCKED)) return new DeliveryError("gone", "That thread is locked.");
  if (ifForbidden && hasCode(error, ...FORBIDDEN)) return new DeliveryError("refused", ifForbidden);
  if (error.status === 401) return new DeliveryError("refused", BAD_TOKEN);
  const unforeseen = `Discord refused a request (status ${error.status}, code ${error.code}): run \`partyline doctor\`.`;
  return new DeliveryError("refused", REFUSALS[error.code] ?? unforeseen);
}

/** For `catch`: throws the failure as a `DeliveryError`. */
export const failWith =
  (ifForbidden?: string) =>
  (error: unknown): never => {
    throw classify(error, ifForbidden);
  };
