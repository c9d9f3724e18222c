import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Registry } from "prom-client";
import { messageOf, Problem } from "../base/problem.ts";
import type { Metric } from "../base/telemetry.ts";
import type { Platform } from "../core/room/platform.ts";
import type { Store } from "../store/store.ts";
import type { ObservableTelemetry } from "./telemetry.ts";

interface OperationsOptions {
  port: number;
  host?: string;
  platforms: Pick<Platform, "name" | "connected">[];
  store: Pick<Store, "queue" | "checkWrite">;
  telemetry: ObservableTelemetry;
}

type Answer = [status: number, type: string, body: string];

/** Nothing is on its way in, running, due or being posted, and no platform is about to reconnect and catch up. */
export async function isIdle(parts: Omit<OperationsOptions, "port" | "host">): Promise<boolean> {
  const isQuiet = (): boolean =>
    parts.telemetry.underWay() === 0 && parts.platforms.every((platform) => platform.connected());
  // Asked twice, because an event can arrive while the queue is read.
  return isQuiet() && (await parts.store.queue.depth()) === 0 && isQuiet();
}

const COUNTERS: Record<Exclude<Metric, "reply_seconds">, string> = {
  input_tokens: "Prompt tokens that were neither read from the cache nor written to it.",
  output_tokens: "Tokens that models wrote.",
  cache_read_tokens: "Prompt tokens read from the cache.",
  cache_write_tokens: "Prompt tokens written to the cache.",
  cost_dollars: "Spend on models whose price is known.",
  model_retries: "Model calls that were tried again.",
  post_retries: "Posts that were tried again.",
};

/** Serves `/healthz` and `/metrics`. Neither holds anything that was said, or any id. */
export async function serveOperations(
  options: OperationsOptions,
): Promise<{ url: string; close(): Promise<void> }> {
  const { port, host = "127.0.0.1" } = options;
  const registry = await registryOf(options);

  async function answer(path: string | undefined): Promise<Answer> {
    if (path === "/healthz") return health(options);
    if (path === "/metrics") return [200, registry.contentType, await registry.metrics()];
    return [404, "text/plain", "Try /healthz or /metrics.\n"];
  }

  const server = createServer((request, response) => {
    answer(request.url?.split("?", 1)[0]).then(
      ([status, type, body]) => response.writeHead(status, { "content-type": type }).end(body),
      (error: unknown) => {
        options.telemetry.log.error({ reason: messageOf(error) }, "could not answer on the operations port");
        response.writeHead(500).end();
      },
    );
  });
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === "EADDRINUSE" ? "it is in use" : messageOf(error);
    throw new Problem(
      `Cannot serve on ${host} port ${port} (${cause}): change PARTY_OPS_PORT or PARTY_OPS_HOST.`,
    );
  }
  const url = `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
  options.telemetry.log.info({ url }, "serving /healthz and /metrics");
  return {
    url,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}

/** A store that takes longer than this over a write counts as down. */
const LONGEST_WRITE_MS = 5_000;

async function health(options: OperationsOptions): Promise<Answer> {
  const { platforms, telemetry } = options;
  const written = options.store.checkWrite().then(
    () => true,
    (error: unknown) => {
      telemetry.log.error({ reason: messageOf(error) }, "the store takes no writes");
      return false;
    },
  );
  const store = await Promise.race([written, sleep(LONGEST_WRITE_MS, false, { ref: false })]);
  const connected = Object.fromEntries(platforms.map((platform) => [platform.name, platform.connected()]));
  const ok = store && Object.values(connected).every(Boolean);
  return [ok ? 200 : 503, "application/json", `${JSON.stringify({ ok, store, platforms: connected })}\n`];
}

async function registryOf({ platforms, store, telemetry }: OperationsOptions): Promise<Registry> {
  const { Counter, Gauge, Histogram, Registry } = await import("prom-client");
  const registry = new Registry();
  const registers = [registry];

  const replies = new Histogram({
    name: "partyline_reply_seconds",
    help: "From a person's message to the first post that answers it.",
    buckets: [0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120],
    registers,
  });
  const counters = new Map(
    Object.entries(COUNTERS).map(([metric, help]) => [
      metric,
      new Counter({ name: `partyline_${metric}_total`, help, registers }),
    ]),
  );
  telemetry.observe((metric, amount) => {
    // prom-client throws on these, and a platform's clock that runs ahead must not fail a reply.
    if (!Number.isFinite(amount)) return;
    if (metric === "reply_seconds") replies.observe(Math.max(0, amount));
    else counters.get(metric)?.inc(Math.max(0, amount));
  });

  new Gauge({
    name: "partyline_queue_depth",
    help: "Jobs that are running or due.",
    registers,
    async collect() {
      this.set(await store.queue.depth().catch(() => NaN));
    },
  });
  new Gauge({
    name: "partyline_idle",
    help: "1 while every platform is connected and no event, job or post is under way or due.",
    registers,
    async collect() {
      this.set(await isIdle({ platforms, store, telemetry }).then(Number, () => NaN));
    },
  });
  new Gauge({
    name: "partyline_platform_connected",
    help: "1 while the platform is connected.",
    labelNames: ["platform"],
    registers,
    collect() {
      for (const platform of platforms) this.set({ platform: platform.name }, Number(platform.connected()));
    },
  });
  return registry;
}
