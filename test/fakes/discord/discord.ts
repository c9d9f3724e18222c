// A strict Discord on loopback: REST and gateway, for the real discord.js to talk to.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { ChannelType } from "discord.js";
import type { FakeChat, Spot } from "../chat.ts";
import { Gateway } from "./gateway.ts";
import { serve } from "./http.ts";
import { Interactions } from "./interactions.ts";
import { channelAt, peopleOf, typed } from "./people.ts";
import { Posting } from "./posting.ts";
import { resourceRoutes } from "./resources.ts";
import { type Json, type Permission, PLURALKIT, TOKEN, World } from "./world.ts";

export interface FakeDiscord extends FakeChat {
  /** Everything, in wire form, for what the verbs below cannot arrange or show. */
  world: World;
  /** Open gateway connections, "thinking…" placeholders, and posts that came too fast. */
  counts(): { connections: number; thinking: number; tooFast: number };
  archive(spot: Spot, options?: { locked?: boolean }): void;
  /** Returns the thread's id. */
  privateThread(channel: string): string;
  /** Before the bot first hears from the server, as it remembers for a while that PluralKit was not there. */
  addPluralKit(): void;
  /** `person` writes `k: text`; PluralKit reposts the text as `name` and deletes the original. */
  sayThroughPluralKit(spot: Spot, person: string, name: string, text: string): Promise<string>;
  liftRateLimits(): void;
  deleteWebhooks(): void;
  withhold(what: Permission | "MessageContent"): void;
  /** What `/party` offers for half-typed text. */
  complete(spot: Spot, person: string, text: string): Promise<Json[]>;
  /** Drops the connection, keeping the events for a resume. */
  interrupt(): void;
}

export async function startFakeDiscord(): Promise<FakeDiscord> {
  const world = new World();
  const server = createServer();
  const gateway = new Gateway(world, server);
  const posting = new Posting(world);
  const interactions = new Interactions(world, gateway);
  const people = peopleOf(world, interactions);
  server.on(
    "request",
    serve(world, { ...interactions.routes(), ...posting.routes, ...resourceRoutes(world, gateway) }),
  );
  // A connection closed for being idle could take a post with it, which no test asked for.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  world.origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    ...people,
    platform: "discord",
    env: { DISCORD_TOKEN: TOKEN, DISCORD_API_URL: `${world.origin}/api` },
    posts: world.posts,
    acknowledged: world.acknowledged,
    violations: world.violations,
    failNextPost: (fault) => void posting.faults.push(fault),
    flush: () => gateway.flush(),
    dropConnection: () => gateway.drop(true),
    async close() {
      gateway.close();
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },

    world,
    counts: () => ({
      connections: gateway.connections,
      thinking: interactions.thinking,
      tooFast: posting.tooFast,
    }),
    archive: (spot, { locked = false } = {}) => world.setArchived(channelAt(world, spot), true, locked),
    privateThread: (channel) => world.addThread(channel, { type: ChannelType.PrivateThread }).id,
    addPluralKit: () => void world.addMember({ id: PLURALKIT, username: "PluralKit", bot: true }, []),
    async sayThroughPluralKit(spot, person, name, text) {
      const original = await people.say(spot, person, `k: ${text}`);
      const isPluralKits = (hook: Json) =>
        hook.application_id === PLURALKIT && hook.channel_id === spot.channel;
      const { id } =
        [...world.webhooks.values()].find(isPluralKits) ??
        posting.addWebhook(spot.channel, { name: "PluralKit Proxy Webhook", application_id: PLURALKIT });
      const sender = { author: { id, username: name, bot: true }, webhook_id: id, application_id: PLURALKIT };
      const repost = world.addMessage(channelAt(world, spot), { ...sender, ...typed(world, text) });
      world.announce(repost);
      await people.remove(original);
      return repost.id;
    },
    liftRateLimits: () => void (posting.limited = false),
    deleteWebhooks: () => world.webhooks.clear(),
    withhold(what) {
      world.withheld.add(what);
      world.syncPermissions();
    },
    async complete(spot, person, value) {
      const { id, name, options } = world.commands[0]!;
      const data = { id, name, type: 1, options: [{ type: 3, name: options[0].name, value, focused: true }] };
      return (await interactions.send(channelAt(world, spot), person, { type: 4, data })).data.choices;
    },
    interrupt: () => gateway.drop(false),
  };
}
