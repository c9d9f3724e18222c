import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test, vi } from "vitest";
import { type Bot, startBot } from "../../src/app/bot.ts";
import { Environment } from "../../src/base/environment.ts";
import type { FakeChat, FakeFile, SeenPost, Spot } from "../fakes/chat.ts";
import { startFakeDiscord } from "../fakes/discord/discord.ts";
import { startFakeModel } from "../fakes/model/model.ts";
import { startFakeSlack } from "../fakes/slack/slack.ts";
import { connectWebRoom } from "../fakes/web.ts";

export const BIN = fileURLToPath(new URL("../../bin/partyline.js", import.meta.url));

export type PlatformName = "slack" | "discord" | "web";
export const EVERY_PLATFORM: PlatformName[] = ["slack", "discord", "web"];
export const CHAT_SERVICES: PlatformName[] = ["slack", "discord"];

export const eventually = <T>(check: () => T | Promise<T>) =>
  vi.waitFor(check, { timeout: 25_000, interval: 10 });

export interface WorldOptions {
  on?: PlatformName[];
  /** More settings; an empty value takes one away. */
  env?: Record<string, string>;
  /** Keeps the platforms' pacing and the fakes' rate limits, which make a long scenario slow. */
  paced?: boolean;
  /** Runs the bot as a real process, which `kill` can end with SIGKILL. */
  process?: boolean;
  /** The program that is then run, if not ours. */
  bin?: string;
}

interface Running {
  webAddress?: string;
  isIdle(): Promise<boolean>;
  stop(): Promise<unknown>;
  exited?: Promise<unknown>;
}

export type World = Awaited<ReturnType<typeof createWorld>>;

/** One test for each platform, each with a bot, a chat service and a model of its own. */
export function scenario(name: string, run: (world: World) => Promise<void>, options: WorldOptions = {}) {
  describe.concurrent(name, () => {
    for (const platform of options.on ?? EVERY_PLATFORM) {
      test(platform, async () => {
        const world = await createWorld([platform], options);
        try {
          await run(world);
          expect([...world.faults(), ...(await world.unregisteredKeys())]).toEqual([]);
        } catch (error) {
          console.error(`${name} on ${platform}:\n${world.describe()}`);
          throw error;
        } finally {
          await world.close();
        }
      });
    }
  });
}

/** The real bot between loopback fakes. `chat` is the first of `chats`. */
export async function createWorld(platforms: PlatformName[], options: WorldOptions = {}) {
  const folder = mkdtempSync(join(tmpdir(), "partyline-"));
  const logs: string[] = [];
  let bot: Bot | undefined;
  let running: Running | undefined;

  const model = await startFakeModel();
  const chats: FakeChat[] = await Promise.all(
    platforms.map((platform) => startChat(platform, () => running?.webAddress, options)),
  );
  const chat = chats[0];
  const env = Object.assign(
    { PARTY_DATA_DIR: join(folder, "data") },
    model.env,
    ...chats.map((each) => each.env),
    // Only a test that lists its own loopback servers has links read.
    { PARTY_LINKS: options.env?.PARTY_LINK_HOSTS ? "on" : "off" },
    options.env,
  );

  async function start(more: Record<string, string> = {}) {
    Object.assign(env, more);
    if (options.process) return void (running = await startProcess(env, folder, logs, options.bin));
    const started = await startBot(new Environment(env, folder), {
      logTo: { write: (line) => void logs.push(line) },
    });
    if (!options.paced) for (const platform of platforms) started.services.platformAt({ platform }).pace = [];
    bot = started;
    running = { webAddress: started.webAddress, isIdle: () => started.isIdle(), stop: () => started.stop(0) };
  }

  async function kill() {
    const was = running;
    running = bot = undefined;
    await was?.stop();
  }

  const postsIn = ({ channel, thread }: Spot) =>
    chats
      .flatMap((each) => each.posts)
      .filter(
        (post) => post.channel === channel && (!thread || post.thread === thread || post.id === thread),
      );
  const turnsIn = (spot: Spot) => postsIn(spot).filter(({ speaker }) => speaker !== "Party");

  /** Waits for a post that matches, later than the first `after` posts there. */
  const posted = (spot: Spot, wanted: RegExp | ((post: SeenPost) => unknown), after = 0) =>
    eventually(() => {
      const found = postsIn(spot)
        .slice(after)
        .find((post) => (wanted instanceof RegExp ? wanted.test(post.text) : wanted(post)));
      if (!found) throw new Error(`No post matches ${String(wanted)}`);
      return found;
    });

  /** Waits for a post with this button. */
  const postWith = (spot: Spot, label: string) => posted(spot, ({ buttons }) => buttons?.includes(label));

  async function roomAt(spot: Spot) {
    const { store, rooms } = bot!.services;
    const key = (await store.lists.names("room:")).find((name) =>
      name.endsWith(`/${spot.channel}/${spot.thread}`),
    );
    return key === undefined ? undefined : rooms.read(key);
  }

  /** Waits until the bot has had every event and says that it is idle, so that silence can be asserted. */
  const settled = () =>
    eventually(async () => {
      const flushed = async () => (await Promise.all(chats.map((each) => each.flush()))).every(Boolean);
      // This is the cheaper question, and is asked many times.
      if (bot && !(await bot.isIdle())) throw new Error("The bot is still at work");
      // The second round takes in what the bot's own last posts set off, such as their echoes.
      for (let round = 0; round < 2; round++) {
        if (!(await flushed())) throw new Error("The bot is not connected");
        if (!(await running!.isIdle())) throw new Error("The bot is still at work");
      }
    });

  /** Says something in a room, and waits until the bot has taken it in and done all that follows. */
  async function say(spot: Spot, person: string, text: string, more?: Parameters<FakeChat["say"]>[3]) {
    const id = await chat.say(spot, person, text, more);
    await settled();
    return id;
  }

  /** `/party words` by Sam in a new channel, or the one given. Resolves to the thread as soon as it is there. */
  async function begin(words: string, more: { channel?: string; person?: string; files?: FakeFile[] } = {}) {
    const channel = more.channel ?? (await chat.channel());
    const before = postsIn({ channel }).length;
    await chat.command({ channel }, more.person ?? "Sam", words, more.files);
    const opener = await posted({ channel }, ({ speaker }) => speaker === "Party", before);
    if (opener.onlyFor) throw new Error(`No room opened: ${opener.text}`);
    const spot = { channel, thread: opener.thread ?? opener.id, opener };
    if (bot) await eventually(async () => expect(await roomAt(spot)).toBeDefined());
    return spot;
  }

  await start();
  return {
    chat,
    chats,
    model,
    env,
    folder,
    logs,
    /** The running bot's parts; not there when it is a process. */
    services: () => bot!.services,
    webAddress: () => running!.webAddress!,
    start,
    kill,
    /** Resolves when the process ends, for whatever reason. */
    died: () => running!.exited!,
    restart: async (more?: Record<string, string>) => (await kill(), start(more)),
    postsIn,
    turnsIn,
    posted,
    postWith,
    roomAt,
    settled,
    say,
    begin,
    /** `begin`, and then waits until the room has gone quiet. */
    open: async (...what: Parameters<typeof begin>) => {
      const spot = await begin(...what);
      await settled();
      return spot;
    },
    /** A command, and the host's answer to it. */
    async answer(spot: Spot, text: string, person = "Sam") {
      const before = postsIn(spot).length;
      await (spot.thread ? chat.say(spot, person, `@Party ${text}`) : chat.command(spot, person, text));
      return posted(spot, ({ speaker }) => speaker === "Party", before);
    },
    /** Every byte in the data folder, to show that something is not there. */
    disk: () =>
      readdirSync(env.PARTY_DATA_DIR)
        .filter((name) => !name.includes("lock"))
        .map((name) => readFileSync(join(env.PARTY_DATA_DIR, name), "latin1"))
        .join(""),
    /** Malformed requests, and errors in the log that the product did not expect. */
    faults: () => [
      ...chats.flatMap((each) => each.violations),
      ...model.violations,
      ...logs.filter((line) => line.includes('"stack"')),
    ],
    /** Keys of a kind that export and erasure do not know. */
    async unregisteredKeys() {
      if (!bot) return [];
      const { store, kinds } = bot.services;
      const keys = [...(await store.values.keys("")), ...(await store.lists.names(""))];
      return keys.filter((key) => !kinds.some(({ name }) => key.startsWith(`${name}:`)));
    },
    /** Every stored row, with the web room's files readable. */
    async stored() {
      let rows = "";
      for await (const line of bot!.services.store.transfer.export()) rows += line;
      return rows.replace(/(?<="base64":")[^"]*/g, (file) => Buffer.from(file, "base64").toString());
    },
    describe: () =>
      [
        ...chats
          .flatMap((each) => each.posts)
          .map(({ speaker, text, file }) => `${speaker}: ${file?.name ?? text.slice(0, 300)}`),
        ...logs,
      ].join("\n"),
    async close() {
      await kill();
      await Promise.all([model.close(), ...chats.map((each) => each.close())]);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

async function startChat(
  platform: PlatformName,
  webAddress: () => string | undefined,
  { paced, process }: WorldOptions,
) {
  if (platform === "web") return connectWebRoom(webAddress);
  const fake = platform === "slack" ? await startFakeSlack() : await startFakeDiscord();
  if (!paced && !process) fake.liftRateLimits();
  return fake;
}

async function startProcess(env: Record<string, string>, cwd: string, logs: string[], bin = BIN) {
  const child = spawn(process.execPath, [bin, "start"], {
    env: { PATH: process.env.PATH, PARTY_OPS_PORT: "0", ...env },
    cwd,
  });
  const exited = once(child, "exit");
  const firstLog = logs.length;
  let output = "";
  child.stderr.on("data", (chunk) => logs.push(String(chunk)));
  await new Promise<void>((resolve, reject) => {
    child.stdout.on("data", (chunk) => (output += chunk).includes("ready") && resolve());
    void exited.then(() => reject(new Error(`The bot did not start: ${logs.join("")}`)));
  });
  return {
    webAddress: /^http\S+$/m.exec(output)?.[0],
    async isIdle() {
      const url = /"url":"(http:[^"]+)"/.exec(logs.slice(firstLog).join(""))![1];
      return /^partyline_idle 1$/m.test(await (await fetch(`${url}/metrics`)).text());
    },
    stop: () => (child.kill("SIGKILL"), exited),
    exited,
  };
}

export const speakersOf = (posts: { speaker: string }[]) => posts.map(({ speaker }) => speaker);

/** The requests for personas' words, without the host's own calls. */
export const voicesOf = ({ model }: World) => model.requests.filter(({ speakers }) => speakers.length > 0);

/** The id under which a prompt shows the message that holds these words. */
export const idOf = (prompt: string, words: string) =>
  Number(/id="(\d+)"/.exec(prompt.slice(prompt.lastIndexOf("<message ", prompt.indexOf(words))))?.[1]);

/** Writes party files into a folder of their own, for PARTY_PATH. */
export function partyFiles(files: Record<string, string>) {
  const folder = mkdtempSync(join(tmpdir(), "partyline-parties-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

/** The first match with the words around it, or nothing. A pattern that began with them would be tried at every place. */
export function sighting(text: string, wanted: string | RegExp) {
  const at = text.search(wanted);
  return at < 0 ? undefined : text.slice(Math.max(0, at - 200), at + 80);
}
