import { Problem } from "../../base/problem.ts";
import type { Telemetry } from "../../base/telemetry.ts";
import { listOf, shorten } from "../../base/wording.ts";
import type { Platform } from "../../core/room/platform.ts";
import { checkScopes, missingScopes } from "./checks.ts";
import { createClient, type SlackSettings } from "./client.ts";
import { fits } from "./compose.ts";
import { Connection } from "./connection.ts";
import { archivesOf, Directory } from "./directory.ts";
import { classify, rethrow } from "./failures.ts";
import { findMessage, findPost, readHistory } from "./history.ts";
import { t } from "./lines.ts";
import { peopleFinder } from "./members.ts";
import { messageAt } from "./permalinks.ts";
import { sendPost, updatePost } from "./posts.ts";
import { hasLink } from "./rich-text.ts";
import { createGroups } from "./user-groups.ts";
import { isTs } from "./wire.ts";
import type { Workspace } from "./workspace.ts";

/** No room works without these. Any other missing scope costs one feature, which names it when used. */
const ESSENTIAL_SCOPES = new Set(["chat:write", "chat:write.customize", "channels:history"]);

export type SlackOptions = SlackSettings & Pick<Workspace, "shortcuts"> & { telemetry: Telemetry };

export const createSlack = (options: SlackOptions): Platform => platformOf(workspaceOf(options));

export function workspaceOf({ telemetry: { log, track }, shortcuts, ...settings }: SlackOptions): Workspace {
  const client = createClient(settings.botToken, settings.apiUrl);
  const directory = new Directory(client, log);
  return { settings, shortcuts, client, directory, log, track };
}

export function platformOf(slack: Workspace): Platform {
  const { client, directory, log, track } = slack;
  const findPeople = peopleFinder(client, log);
  let connection: Connection | undefined;
  let archives: string | undefined;

  return {
    name: "slack",
    fits,
    // A file's message takes no flag against previews.
    fitsCaption: (text) => !hasLink(text),
    isMessageLink: (address) => !!archives && address.startsWith(archives),
    messageAt: async (link, from) => messageAt(link, await directory.self(), from),
    pace: [{ burst: 8, everyMs: 1000 }],

    async start(inbox) {
      const self = await directory.self().catch(rethrow);
      archives = archivesOf(self);
      const { problem, warning } = checkScopes(self.scopes);
      if (missingScopes(self.scopes).some((scope) => ESSENTIAL_SCOPES.has(scope))) throw new Problem(problem);
      const advice = problem ?? warning;
      if (advice) log.warn(advice);
      connection = new Connection(slack, self, inbox);
      await connection.open();
    },
    stop: async () => connection?.close(),
    connected: () => connection?.live ?? false,

    post: (place, post) => sendPost(slack, place, post).catch(rethrow),
    update: (place, id, update) => updatePost(slack, place, id, update).catch(rethrow),
    findPost: (place, post, after) => findPost(slack, place, post, after).catch(rethrow),
    // A Slack thread is named by its first message and begins with the first reply.
    openThread: async (_place, messageId) => messageId,
    findMessage: (place, id) => findMessage(slack, place, id).catch(rethrow),
    history: (place, range) => readHistory(slack, place, range).catch(rethrow),

    async acknowledge({ channel }, timestamp) {
      if (!isTs(timestamp)) return;
      const reacting = client.reactions.add({ channel, timestamp, name: "eyes" }).catch((error: unknown) => {
        log.debug({ channel, reason: classify(error).message }, "No reaction added");
      });
      track(reacting);
      await reacting;
    },
    async showThinking({ channel, thread }, names) {
      if (!isTs(thread)) return;
      const sign =
        names.length > 0
          ? { status: t("thinking", { count: names.length }), username: shorten(listOf(names), 80) }
          : { status: "" };
      // Slack has deprecated this, and its successor is only for apps that are declared as agents.
      await client
        .apiCall("assistant.threads.setStatus", { channel_id: channel, thread_ts: thread, ...sign })
        .catch((error: unknown) => {
          log.debug({ channel, reason: classify(error).message }, "No status shown");
        });
    },
    placeNow: (place) => directory.place(place.channel, place.thread).catch(rethrow),
    isShared: async ({ channel }) => (await directory.channel(channel))?.shared === true,
    async isModerator(place, person, scope) {
      if (place.privacy === "direct") return true;
      const [user, channel] = await Promise.all([
        directory.user(person.id),
        directory.channel(place.channel),
      ]);
      return user?.admin === true || (!scope && channel?.creator === person.id);
    },
    findPeople: ({ channel }, name) => findPeople(channel, name),
    locale: ({ channel }) => directory.locale(channel),
    timeZone: async (person) => (await directory.user(person.id))?.timeZone,
    makeMentionable: (_place, faces) => createGroups(client, faces).catch(rethrow),
  };
}
