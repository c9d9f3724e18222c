import { REST, type RESTOptions } from "discord.js";

export interface Account {
  token: string;
  /** Ends in `/api`. */
  apiUrl?: string;
}

export function restOptions({ apiUrl }: Account): Partial<RESTOptions> {
  return {
    ...(apiUrl && { api: apiUrl.replace(/\/$/, "") }),
    // The library's own client cannot upload once Bolt has loaded a newer undici.
    makeRequest: fetch as unknown as RESTOptions["makeRequest"],
  };
}

/** A client that neither repeats a request nor sleeps through a rate limit: a repeated POST is a second post. */
export const restWithoutRetries = (account: Account): REST =>
  new REST({
    ...restOptions(account),
    retries: 0,
    // The library's own count of 50 requests a second is soon waited out.
    rejectOnRateLimit: (limit) => !limit.global || limit.retryAfter > 1500,
  }).setToken(account.token);

export function release(rest: REST): void {
  rest.clearHashSweeper();
  rest.clearHandlerSweeper();
}

export const isSnowflake = (id: string): boolean => /^\d{17,20}$/.test(id);

export const byAge = (a: { id: string }, b: { id: string }): number => Number(BigInt(a.id) - BigInt(b.id));
