import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Rooms } from "../../../src/core/log/rooms.ts";
import { Memory } from "../../../src/memory/memory.ts";
import { createWebRoom } from "../../../src/platforms/web/web.ts";
import { openStore } from "../../../src/store/open.ts";
import { silentTelemetry } from "../../fakes/store.ts";
import { callWebRoom, connectWebRoom } from "../../fakes/web.ts";

export const general = { platform: "web", workspace: "local", channel: "general" };

/** The web room on a real store, with an inbox that only takes notes. */
export async function startWebRoom({ onTestFinished }) {
  const dataDir = mkdtempSync(join(tmpdir(), "partyline-web-"));
  const store = await openStore({ dataDir });
  const received = [];
  const inbox = { receive: async (incoming) => void received.push(incoming), suggest: async () => [] };
  const started = [];
  async function start(port) {
    const platform = createWebRoom({
      port,
      store,
      rooms: new Rooms(store.lists),
      memory: new Memory(store),
      offline: true,
      telemetry: silentTelemetry,
    });
    started.push(platform);
    await platform.start(inbox);
    return platform;
  }
  const web = {
    dataDir,
    store,
    received,
    start,
    platform: await start(0),
    ask: async (method, path, body?) =>
      (await callWebRoom(web.platform.address(), method, path, body)).json(),
  };
  const chat = connectWebRoom(() => web.platform.address());
  onTestFinished(async () => {
    await chat.close();
    await Promise.all(started.map((platform) => platform.stop()));
    await store.close();
    rmSync(dataDir, { recursive: true });
  });
  return Object.assign(web, { chat });
}
