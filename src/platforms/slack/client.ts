import { LogLevel, WebClient, type Logger, type WebClientOptions } from "@slack/web-api";

export interface SlackSettings {
  botToken: string;
  appToken: string;
  /** Ends in `/api/`. */
  apiUrl?: string;
}

export const TIMEOUT_MS = 15_000;

const ignore = (): void => {};

// The libraries' own lines can quote messages. Their failures all reach us as errors, which we log.
export const silentLogger: Logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setLevel: ignore,
  setName: ignore,
  getLevel: () => LogLevel.ERROR,
};

/** Every call is sent once: left alone, the library retries for half an hour and can post twice. */
export const clientOptions = (apiUrl: string | undefined): WebClientOptions => ({
  slackApiUrl: apiUrl,
  retryConfig: { retries: 0 },
  rejectRateLimitedCalls: true,
  timeout: TIMEOUT_MS,
  logger: silentLogger,
});

export const createClient = (token: string, apiUrl: string | undefined): WebClient =>
  new WebClient(token, clientOptions(apiUrl));
