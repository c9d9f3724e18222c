import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { FakeChat } from "../../test/fakes/chat.ts";
import { startFakeDiscord } from "../../test/fakes/discord/discord.ts";
import type { FakeModel } from "../../test/fakes/model/model.ts";
import { startFakeSlack } from "../../test/fakes/slack/slack.ts";
import { connectWebRoom } from "../../test/fakes/web.ts";
import { folderOf } from "./folder.ts";
import { sum } from "./measuring.ts";
import { type Speed, startModel } from "./model.ts";
import { type Bot, type Settings, startBot } from "./partyline.ts";

export type PlatformName = "Slack" | "Discord" | "web";

/** Raised, and not switched off, so that every call is still counted against them. */
const LIMITS = {
  PARTY_CAP_ROOM: "100000",
  PARTY_CAP_PERSON_DAY: "100000",
  PARTY_CAP_CHANNEL_DAY: "100000",
  PARTY_CAP_MONTH: "100000",
  PARTY_RATE_LIMIT: "100000",
};
const LULL_MS = 1100;
const REST = { forMs: 100, cpuMs: 2 };

export const settingsFor = (model: FakeModel, folder: string): Settings => ({
  ...model.env,
  ...LIMITS,
  GITHUB_API_URL: model.url,
  PARTY_DATA_DIR: join(folder, "data"),
});

/** `partyline start` between a loopback model and loopback chat services, with pacing and rate limits on. */
export class Stage {
  readonly model: FakeModel;
  readonly chats: FakeChat[] = [];
  readonly folder = folderOf();
  readonly settings: Settings;
  /** One process for each, with these settings of its own. */
  processes: Settings[] = [{}];
  #bots: Bot[] = [];

  constructor(model: FakeModel) {
    this.model = model;
    this.settings = settingsFor(model, this.folder);
  }

  get chat(): FakeChat {
    return this.chats[0];
  }

  get bot(): Bot {
    if (this.#bots.length === 0) throw new Error("The bot is not running");
    return this.#bots[0];
  }

  /** Of all its processes. */
  cpuMs(): number {
    return sum(this.#bots.map((bot) => bot.cpuMs()));
  }

  async add(platform: PlatformName): Promise<void> {
    const chat =
      platform === "web"
        ? connectWebRoom(() => this.#bots[0]?.webAddress)
        : await (platform === "Slack" ? startFakeSlack() : startFakeDiscord());
    this.chats.push(chat);
    Object.assign(this.settings, chat.env);
  }

  async start(): Promise<void> {
    for (const own of this.processes)
      this.#bots.push(await startBot({ ...this.settings, ...own }, this.folder));
  }

  /** Throws if the bot did anything wrong, since its figures would then mean nothing. */
  async stop(): Promise<void> {
    const bots = this.#bots.splice(0);
    await Promise.all(bots.map((bot) => bot.stop()));
    const faults = [
      ...[this.model, ...this.chats].flatMap(({ violations }) => violations),
      ...bots.flatMap((bot) => bot.log().match(/^.*"level":(?:"error"|50).*$/gm) ?? []),
    ];
    if (faults.length > 0) throw new Error(`The run had faults:\n${faults.slice(0, 5).join("\n")}`);
  }

  /** `atRest`, and past the pause in the talk after which memory is written. */
  async afterLull(): Promise<void> {
    await sleep(LULL_MS);
    await this.atRest();
  }

  /** Waits until the bot uses no CPU and waits for no model. */
  async atRest(): Promise<void> {
    for (let busy = true; busy;) {
      const before = this.cpuMs();
      await sleep(REST.forMs);
      busy =
        this.cpuMs() - before > REST.cpuMs * this.#bots.length ||
        [...this.model.requests, ...this.model.readings, ...this.model.weighings].some(
          ({ lastTokenAt, firstTokenAt, aborted }) =>
            !aborted && (!firstTokenAt || Date.now() - (lastTokenAt ?? firstTokenAt) < REST.forMs),
        );
    }
  }
}

/** Runs `work` with a started bot, and clears everything away after it. */
export async function onStage<T>(
  platforms: PlatformName[],
  speed: Speed,
  work: (stage: Stage) => Promise<T>,
  prepare?: (stage: Stage) => unknown,
): Promise<T> {
  const stage = new Stage(await startModel(speed));
  try {
    for (const platform of platforms) await stage.add(platform);
    await prepare?.(stage);
    await stage.start();
    return await work(stage);
  } finally {
    await stage.stop().finally(() => Promise.all([stage.model, ...stage.chats].map((fake) => fake.close())));
  }
}
