import type { UsersListResponse, WebClient } from "@slack/web-api";
import { LRUCache } from "lru-cache";
import { peopleCalled } from "../../base/names.ts";
import type { Person } from "../../base/place.ts";
import type { Telemetry } from "../../base/telemetry.ts";
import { MINUTE_MS } from "../../base/time.ts";
import { classify } from "./failures.ts";

type Member = Person & { names: string[] };

/** Slack answers about 20 calls of `users.list` a minute. Anyone past these pages has to be mentioned. */
const MOST_PAGES = 15;
const limit = 999;

/** Finds a channel's people by name. Slack has no search for that, so it lists the workspace. */
export function peopleFinder(
  client: WebClient,
  log: Telemetry["log"],
): (channel: string, name: string) => Promise<Person[]> {
  async function pages<T>(method: string, options: object, itemsOf: (page: object) => T[]): Promise<T[]> {
    const items: T[] = [];
    let count = 0;
    for await (const page of client.paginate(method, { ...options, limit })) {
      items.push(...itemsOf(page));
      if (++count === MOST_PAGES) break;
    }
    return items;
  }

  const workspace = new LRUCache<string, Member[]>({
    max: 1,
    ttl: 5 * MINUTE_MS,
    ttlAutopurge: true,
    fetchMethod: () => pages("users.list", {}, (page) => membersOf(page as UsersListResponse)),
  });

  return async (channel, name) => {
    try {
      const everyone = (await workspace.fetch("all")) ?? [];
      if (peopleCalled(name, everyone, ({ names }) => names).length === 0) return [];
      const ids = new Set(
        await pages(
          "conversations.members",
          { channel },
          (page) => (page as { members?: string[] }).members ?? [],
        ),
      );
      return peopleCalled(
        name,
        everyone.filter(({ id }) => ids.has(id)),
        ({ names }) => names,
      );
    } catch (error) {
      log.warn({ channel, reason: classify(error).message }, "Slack look-up failed");
      return [];
    }
  };
}

const membersOf = ({ members = [] }: UsersListResponse): Member[] =>
  members.flatMap(({ id, deleted, is_bot, profile, real_name, name }) => {
    const names = [profile?.display_name, real_name, name].flatMap((each) => each || []);
    return id && !deleted && !is_bot ? { id, name: names[0] ?? id, names } : [];
  });
