import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { inLanguage, nearestLanguage } from "../../base/language.ts";
import { Problem } from "../../base/problem.ts";
import type { Telemetry } from "../../base/telemetry.ts";
import type { Platform } from "../../core/room/platform.ts";
import { chatApi } from "./api.ts";
import { assets } from "./assets.ts";
import { Directory } from "./directory.ts";
import { Events } from "./events.ts";
import { loadToken, localOnly, needsToken } from "./guard.ts";
import { t } from "./lines.ts";
import { listen } from "./listen.ts";
import { type PanelParts, panelsApi } from "./panels.ts";
import { platformMethods } from "./platform-methods.ts";
import { localeIn } from "./requests.ts";
import { Threads } from "./threads.ts";

interface WebRoomOptions extends PanelParts {
  /** 0 takes any port; none takes the default, or the next free one. */
  port?: number;
  /** No model is connected, and the page says so. */
  offline: boolean;
  keptByFeatures?: () => string[];
  telemetry: Telemetry;
}

/** A chat service of our own, on loopback. `address` is what a person opens, once it has started. */
export function createWebRoom(options: WebRoomOptions): Platform & { address(): string } {
  const { store, rooms, memory, telemetry } = options;
  const server = createServer();
  const events = new Events();
  let origin = "";
  let token = "";
  const parts = {
    store,
    rooms,
    memory,
    events,
    directory: new Directory(store.values, events),
    threads: new Threads(store, events),
    origin: () => origin,
  };

  return {
    name: "web",
    operatorOnly: true,
    ...platformMethods(parts),
    address: () => `${origin}/?token=${token}`,
    connected: () => server.listening,

    async start(inbox) {
      token = await loadToken(store.values);
      const app = new Hono()
        .use((context, next) => inLanguage(nearestLanguage(localeIn(context)), next))
        .use(localOnly)
        .use("/api/*", needsToken(token))
        .route("/api", chatApi({ ...parts, inbox }, options))
        .route("/api/channels/:channel", panelsApi(options, parts.directory))
        .route("/", assets)
        .onError((error, context) => {
          if (error instanceof HTTPException) return context.json({ problem: error.message }, error.status);
          if (error instanceof Problem) return context.json({ problem: error.message }, 400);
          // Stopping cuts off the requests under way, and then closes the store beneath them.
          if (server.listening) telemetry.log.error({ err: error }, "web request failed");
          return context.json({ problem: t("failed") }, 500);
        });
      const answer = getRequestListener(app.fetch, { overrideGlobalObjects: false });
      server.on("request", (request, response) => void answer(request, response));
      origin = await listen(server, options.port);
      // A message may have been stored just before a crash, and never heard.
      void inbox.receive({ type: "connected", platform: "web" });
    },

    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
