import { expect, onTestFinished, vi } from "vitest";
import type { Command, Inbox, Incoming } from "../../../src/core/room/platform.ts";
import { createDiscord } from "../../../src/platforms/discord/discord.ts";
import type { Spot } from "../../fakes/chat.ts";
import { type FakeDiscord, startFakeDiscord } from "../../fakes/discord/discord.ts";
import { shortcuts } from "../contract.ts";

export const vex = { code: "sec-hawk", name: "Vex", icon: "🔒" };

export const accountOf = ({ env }: FakeDiscord) => ({
  token: env.DISCORD_TOKEN!,
  apiUrl: env.DISCORD_API_URL,
});

export const until = <T>(condition: () => T) => vi.waitUntil(condition, { interval: 5, timeout: 15_000 });

export async function fakeDiscord() {
  const fake = await startFakeDiscord();
  onTestFinished(async () => {
    await fake.close();
    expect(fake.violations).toEqual([]);
  });
  return fake;
}

interface Options extends Partial<Pick<Inbox, "suggest">> {
  token?: string;
  shards?: { ids: number[]; count: number };
  onCommand?: (command: Command) => Promise<unknown>;
}

/** The adapter on a fake, with an inbox that keeps what it gets. */
export async function startBot(
  fake: FakeDiscord,
  { suggest = async () => [], onCommand, ...options }: Options = {},
) {
  const events: Incoming[] = [];
  const logs: unknown[] = [];
  const keep = (...line: unknown[]) => void logs.push(line);
  const telemetry = { log: { debug: keep, info: keep, warn: keep, error: keep }, measure() {}, track() {} };
  const discord = createDiscord({ ...accountOf(fake), shortcuts, telemetry, ...options });
  onTestFinished(() => discord.stop());
  await discord.start({
    suggest,
    async receive(incoming) {
      events.push(incoming);
      if (incoming.type === "command") await onCommand?.(incoming);
    },
  });
  const all = <T extends Incoming["type"]>(type: T) =>
    events.filter((event): event is Extract<Incoming, { type: T }> => event.type === type);
  const heard = (id: string) => until(() => all("message").find((message) => message.id === id));
  return { discord, events, logs, all, heard };
}

/** A bot, and a thread that Sam has started. */
export async function inThread(options?: Options, prepare?: (fake: FakeDiscord) => void) {
  const fake = await fakeDiscord();
  prepare?.(fake);
  const channel = await fake.channel();
  const spot = { channel, thread: await fake.say({ channel }, "Sam", "The first message") };
  await fake.say(spot, "Sam", "The second");
  const placeOf = (at: Spot) => ({ platform: "discord", workspace: fake.world.guildId, ...at });
  return { fake, channel, spot, place: placeOf(spot), placeOf, ...(await startBot(fake, options)) };
}
