import { expect, onTestFinished, test } from "vitest";
import { serveOperations } from "../../src/app/operations.ts";
import { createTelemetry } from "../../src/app/telemetry.ts";
import { temporaryStore } from "../fakes/store.ts";

async function serving(port = 0) {
  const store = await temporaryStore();
  onTestFinished(() => store.close());
  const telemetry = createTelemetry({ level: "silent", secrets: [] });
  const up = { slack: true, discord: true };
  const platforms = (["slack", "discord"] as const).map((name) => ({ name, connected: () => up[name] }));
  const server = await serveOperations({ port, platforms, store, telemetry });
  onTestFinished(() => server.close());
  const get = async (path: string) => {
    const response = await fetch(server.url + path);
    return [response.status, await response.text()] as const;
  };
  return { store, telemetry, up, get, url: new URL(server.url) };
}

test("health fails while a platform is disconnected or the store does not answer", async () => {
  const { store, up, get } = await serving();
  expect(await get("/healthz?probe")).toEqual([200, expect.stringContaining('"ok":true')]);
  up.discord = false;
  expect(await get("/healthz")).toEqual([503, expect.stringContaining('"slack":true,"discord":false')]);
  up.discord = true;
  await store.close();
  expect(await get("/healthz")).toEqual([503, expect.stringContaining('"store":false')]);
  expect((await get("/metrics"))[0]).toBe(200);
});

test("metrics show what was measured and what is waiting", async () => {
  const { store, telemetry, up, get } = await serving();
  for (const amount of [0.25, 0.5, NaN, -1]) telemetry.measure("cost_dollars", amount);
  telemetry.measure("reply_seconds", 1.5);
  await store.queue.wake("room:1");
  up.slack = false;
  expect((await get("/metrics"))[1].split("\n")).toEqual(
    expect.arrayContaining([
      "partyline_cost_dollars_total 0.75",
      "partyline_post_retries_total 0",
      'partyline_reply_seconds_bucket{le="1"} 0',
      'partyline_reply_seconds_bucket{le="2"} 1',
      "partyline_queue_depth 1",
      'partyline_platform_connected{platform="slack"} 0',
    ]),
  );
});

test("the bot is idle only with no tracked work, no job due and every platform connected", async () => {
  const { store, telemetry, up, get } = await serving();
  const idle = async () => /^partyline_idle (.*)$/m.exec((await get("/metrics"))[1])![1];
  let finish = () => {};
  telemetry.track(new Promise<void>((resolve) => (finish = resolve)));
  expect(await idle()).toBe("0");
  finish();
  up.slack = false;
  expect(await idle()).toBe("0");
  up.slack = true;
  await store.queue.wake("room:1", Date.now() + 60_000);
  expect(await idle()).toBe("1");
  await store.queue.wake("room:1");
  expect(await idle()).toBe("0");
});

test("it serves two paths, on loopback, and explains a port that cannot be had", async () => {
  const { url, get } = await serving();
  expect(url.hostname).toBe("127.0.0.1");
  expect((await get("/"))[0]).toBe(404);
  await expect(serving(Number(url.port))).rejects.toThrow(/in use.*PARTY_OPS_PORT/);
  await expect(serving(70_000)).rejects.toThrow("PARTY_OPS_PORT");
});
