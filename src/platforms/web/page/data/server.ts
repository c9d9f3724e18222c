import { messageOf } from "../../../../base/problem.ts";
import type { ChatMessage, Conversation } from "../../wire.ts";
import { t } from "../lines.ts";
import { Cell } from "./cell.ts";

const TOKEN = "partyline-token";

/** The one line about the last thing that failed. */
export const lastProblem = new Cell("");
addEventListener("hashchange", () => lastProblem.set(""));
export const report = (error: unknown): void => lastProblem.set(messageOf(error));

/** Partyline is back, so a line that says it is away no longer holds. */
export function noteConnected(): void {
  if (lastProblem.value === t("notRunning")) lastProblem.set("");
}

/** The server does not know our token. */
export const lockedOut = new Cell(false);

/** Moves the token out of the address bar, where a screenshot would show it. */
export function takeToken(): void {
  const token = new URLSearchParams(location.search).get("token");
  if (!token) return;
  localStorage.setItem(TOKEN, token);
  history.replaceState(null, "", `/${location.hash}`);
}

export function apiUrl(path: string): string {
  const url = new URL(`/api${path}`, location.origin);
  url.searchParams.set("token", localStorage.getItem(TOKEN) ?? "");
  return url.href;
}

export async function request(method: string, path: string, body?: unknown): Promise<Response> {
  const response = await fetch(apiUrl(path), { method, body: JSON.stringify(body) }).catch(() => {
    throw new Error(t("notRunning"));
  });
  if (response.status === 401) lockedOut.set(true);
  if (!response.ok) throw new Error(((await response.json()) as { problem: string }).problem);
  return response;
}

export const ask = async <T>(method: string, path: string, body?: unknown): Promise<T> =>
  (await request(method, path, body)).json() as Promise<T>;

export const pathOf = ({ channel, thread }: Conversation): string =>
  `/channels/${channel}${thread ? `/threads/${thread}` : ""}`;
export const messagePath = (message: ChatMessage): string => `${pathOf(message)}/messages/${message.id}`;

/** For what is asked about a conversation, such as its cost. */
export const aboutPath = (
  { channel, thread }: Conversation,
  what: string,
  query: Record<string, string> = {},
): string => `/channels/${channel}/${what}?${new URLSearchParams({ ...query, ...(thread && { thread }) })}`;
