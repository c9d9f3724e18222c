import { Agent, fetch } from "undici";
import { Problem } from "../../base/problem.ts";
import { isListed, NotPublic, publicLookup } from "./guard.ts";
import { bodyWithin, type Fetching } from "./limits.ts";
import { t } from "./lines.ts";

const MOST_REDIRECTS = 5;
const HEADERS = { "user-agent": "Partyline (reads a link that someone shared in chat)" };

export interface Download {
  /** Where the redirects ended. */
  url: URL;
  bytes: Uint8Array;
  type: string;
  fileName?: string;
}

/** `hosts` are read although they are private, and `withheld` would be but for the channel. */
export interface PrivateHosts {
  hosts: string[];
  withheld: boolean;
}

/** Sends no cookie or token, and checks the address afresh at each redirect. */
export async function download(start: URL, listed: PrivateHosts, fetching: Fetching): Promise<Download> {
  let url = start;
  for (let hop = 0; hop <= MOST_REDIRECTS && /^https?:$/.test(url.protocol); hop++) {
    const answer = await get(url, listed, fetching);
    if (!(answer instanceof URL)) return answer;
    url = answer;
  }
  throw new Problem(t("redirects"));
}

async function get(url: URL, { hosts, withheld }: PrivateHosts, fetching: Fetching): Promise<Download | URL> {
  if (url.username || url.password) throw new Problem(t("password"));
  const isNamed = isListed(url, hosts);
  let dispatcher: Agent | undefined;
  try {
    dispatcher = new Agent(isNamed && !withheld ? {} : { connect: { lookup: publicLookup(url) } });
    const { signal } = fetching;
    const response = await fetch(url, { dispatcher, signal, headers: HEADERS, redirect: "manual" });
    const { status, headers } = response;
    const location = headers.get("location");
    if (location && status >= 300 && status < 400) return new URL(location, url);
    if (status === 401) throw new Problem(t("signIn"));
    if (!response.ok) throw new Problem(status === 403 ? t("forbidden") : t("status", { status }));
    return {
      url,
      bytes: await bodyWithin(response.body, fetching),
      type: headers.get("content-type")?.split(";")[0]?.trim().toLowerCase() ?? "",
      fileName: /filename="?([^";]+)/i.exec(headers.get("content-disposition") ?? "")?.[1],
    };
  } catch (error) {
    if (error instanceof Problem) throw error;
    if (![error, (error as Error).cause].some((cause) => cause instanceof NotPublic))
      throw new Problem(t("unreachable"));
    throw new Problem(isNamed ? t("sharedChannel") : t("private", { host: url.host }));
  } finally {
    await dispatcher?.destroy();
  }
}
