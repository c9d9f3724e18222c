import { setTimeout as sleep } from "node:timers/promises";
import type { DestinationStream } from "pino";
import { secrets, storeSettings } from "../base/common-settings.ts";
import type { Environment } from "../base/environment.ts";
import { Problem } from "../base/problem.ts";
import type { Telemetry } from "../base/telemetry.ts";
import { createInbox } from "../core/commands/inbox.ts";
import type { Services } from "../core/commands/verb.ts";
import { wakePausedRooms } from "../core/room/pauses.ts";
import type { Inbox, Platform } from "../core/room/platform.ts";
import { FEATURES } from "../features/index.ts";
import { CrashNote } from "../store/crash-note.ts";
import { claimDataFolder } from "../store/open.ts";
import { createWorkers } from "./features.ts";
import { readModelSettings } from "./model-settings.ts";
import { isIdle, serveOperations } from "./operations.ts";
import { createPlatforms, discordSettings, slackSettings } from "./platforms.ts";
import { createServices, describeProblem } from "./services.ts";
import { port } from "./settings.ts";
import { createTelemetry } from "./telemetry.ts";

export interface Bot {
  services: Services;
  platforms: string[];
  /** The web room's address, with its token. */
  webAddress?: string;
  isIdle(): Promise<boolean>;
  /** Finishes what is under way, for up to `graceMs`. The rest is in the log for the next start. */
  stop(graceMs?: number): Promise<void>;
}

interface BotOptions {
  logTo?: DestinationStream;
  /** Nothing else runs in this process, so it may be watched, and ended if it is stuck. */
  ownsProcess?: boolean;
}

const GRACE_MS = 8_000;

export async function startBot(
  environment: Environment,
  { logTo, ownsProcess }: BotOptions = {},
): Promise<Bot> {
  const inChat = [slackSettings(environment), discordSettings(environment)].some(Boolean);
  if (inChat && readModelSettings(environment).offline === "unconfigured") {
    throw new Problem(
      "Slack and Discord need a model: run `partyline setup` or set ANTHROPIC_API_KEY, or PARTY_MODEL=offline to try without one.",
    );
  }
  const telemetry = createTelemetry({
    level: environment.text("PARTY_LOG_LEVEL"),
    secrets: secrets(environment),
    destination: logTo,
  });
  const closing = new AbortController();
  const undo: (() => unknown)[] = [];
  async function unwind(): Promise<void> {
    closing.abort();
    for (const step of undo.splice(0).reverse()) await step();
  }

  try {
    const { dataDir, databaseUrl } = storeSettings(environment);
    if (!databaseUrl) undo.push(claimDataFolder(dataDir));
    const platforms: Platform[] = [];
    const services = await createServices(environment, {
      telemetry,
      platforms,
      onFileProblems: (problems) =>
        problems.forEach((problem) => telemetry.log.warn(describeProblem(problem))),
    });
    const { store } = services;
    undo.push(() => store.close());
    await store.checkWrite();
    try {
      const note = new CrashNote(dataDir);
      undo.push(() => note.close());
      await services.crashGuard.start(note);
      if (ownsProcess) await note.watchProcess();
    } catch (error) {
      // On Postgres nothing else needs the folder.
      if (!databaseUrl || !(error instanceof Problem)) throw error;
      telemetry.log.warn({ reason: error.message }, "work that crashes this process cannot be set aside");
    }

    const created = await createPlatforms(environment, services);
    platforms.push(...created);
    const names = platforms.map(({ name }) => name);
    for (const feature of FEATURES) await feature.start?.(services, environment, names);
    const opsPort = port(environment, "PARTY_OPS_PORT");
    if (opsPort !== undefined) {
      const host = environment.text("PARTY_OPS_HOST");
      const operations = await serveOperations({ port: opsPort, host, platforms, store, telemetry });
      undo.push(() => operations.close());
    }
    for (const platform of platforms) undo.push(() => platform.stop());
    const arriving = new Set<Promise<void>>();
    await Promise.all(
      platforms.map((platform) =>
        platform.start(watched(createInbox(services, platform, closing.signal), arriving, telemetry)),
      ),
    );

    await wakePausedRooms(services);
    // A key's path starts with its platform, and a room elsewhere is left for the process that has it.
    await store.queue.start(createWorkers(FEATURES, services), (key) =>
      names.some((name) => key.startsWith(`${name}/`, key.indexOf(":") + 1)),
    );
    return {
      services,
      platforms: names,
      webAddress: created.find((platform) => platform.address)?.address?.(),
      isIdle: () => isIdle({ platforms, store, telemetry }),
      async stop(graceMs = GRACE_MS) {
        await Promise.all([
          store.queue.drain(graceMs),
          Promise.race([Promise.all(arriving), sleep(graceMs, undefined, { ref: false })]),
        ]);
        await unwind();
      },
    };
  } catch (error) {
    await unwind();
    throw error;
  }
}

/** Keeps each event in `arriving` while it is taken in, so that stopping can let a command finish. */
const watched = (inbox: Inbox, arriving: Set<Promise<void>>, telemetry: Telemetry): Inbox => ({
  ...inbox,
  receive(incoming) {
    const taking = inbox.receive(incoming).finally(() => arriving.delete(taking));
    arriving.add(taking);
    telemetry.track(taking);
    return taking;
  },
});
