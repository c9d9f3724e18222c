import { WebAPIHTTPError, WebAPIPlatformError, WebAPIRateLimitedError } from "@slack/web-api";
import { DeliveryError, ThreadDeleted } from "../../core/room/platform.ts";
import { t } from "./lines.ts";

export const scopeFix = (scopes: string[]): string => t("lacksScopes", { scopes, count: scopes.length });

const GONE = new Set([
  "channel_not_found",
  "message_not_found",
  "is_archived",
  "cannot_reply_to_message",
  "restricted_action_thread_locked",
]);
const UNSURE = new Set(["internal_error", "fatal_error", "request_timeout", "service_unavailable"]);
const BAD_TOKEN = new Set([
  "invalid_auth",
  "not_authed",
  "token_revoked",
  "token_expired",
  "account_inactive",
  "not_allowed_token_type",
]);

/** Slack's own name for a refusal. */
export const codeOf = (error: unknown): string | undefined =>
  error instanceof WebAPIPlatformError ? error.data.error : undefined;

export function classify(error: unknown): DeliveryError {
  if (error instanceof DeliveryError) return error;
  if (error instanceof WebAPIRateLimitedError) return slowDown(error.retryAfter);
  const code = codeOf(error);
  if (code === "ratelimited" || code === "rate_limited") return slowDown(1);
  // The library passes off a body that is not JSON, such as a proxy's page, as an error code.
  if (code === undefined || UNSURE.has(code) || !/^\w+$/.test(code)) {
    const text =
      error instanceof WebAPIHTTPError ? t("unclearWithStatus", { status: error.statusCode }) : t("unclear");
    return new DeliveryError("unsure", text);
  }
  if (code === "thread_not_found") return new ThreadDeleted(t("threadDeleted"));
  if (GONE.has(code)) {
    return new DeliveryError("gone", t("gone", { code }));
  }
  return new DeliveryError("refused", refusal(code, error));
}

/** As `classify`, for a call that was made with the app-level token. */
export function classifyAppToken(error: unknown): DeliveryError {
  const failure = classify(error);
  if (failure.kind !== "refused") return failure;
  return new DeliveryError(
    "refused",
    `Slack refused SLACK_APP_TOKEN (${codeOf(error)}): under Basic Information at api.slack.com/apps, generate an app-level token (xapp-…) with connections:write.`,
  );
}

export function rethrow(error: unknown): never {
  throw classify(error);
}

const slowDown = (seconds: number): DeliveryError =>
  new DeliveryError("wait", t("slowDown", { seconds }), seconds * 1000);

function refusal(code: string, error: unknown): string {
  if (code === "not_in_channel") return t("notInChannel");
  if (code === "missing_scope" && error instanceof WebAPIPlatformError) {
    return "needed" in error.data
      ? t("lacksOneOfScopes", { scopes: String(error.data.needed).split(",") })
      : t("lacksUnnamedScope");
  }
  if (BAD_TOKEN.has(code)) {
    return `Slack refused SLACK_BOT_TOKEN (${code}): copy the Bot User OAuth Token (xoxb-…) from OAuth & Permissions at api.slack.com/apps.`;
  }
  if (code === "paid_teams_only" || code === "plan_upgrade_required") {
    return t("needsPaidPlan");
  }
  if (/^restricted_action|^permission_denied|file_type|file_upload/.test(code)) {
    return t("forbidden", { code });
  }
  return t("refused", { code });
}
