import { setTimeout as sleep } from "node:timers/promises";
import { App, SocketModeReceiver } from "@slack/bolt";
import { backOff } from "../../base/back-off.ts";
import type { Inbox } from "../../core/room/platform.ts";
import { clientOptions, silentLogger } from "./client.ts";
import type { Self } from "./directory.ts";
import { classifyAppToken } from "./failures.ts";
import { listen } from "./listen.ts";
import type { Workspace } from "./workspace.ts";

const waitMs = backOff(200, 30_000);

/** Bolt on a socket that is kept open until `close`. */
export class Connection {
  live = false;
  readonly #log: Workspace["log"];
  readonly #socket: SocketModeReceiver["client"];
  readonly #handedOver: () => Promise<unknown>;
  readonly #closing = new AbortController();

  constructor(slack: Workspace, self: Self, inbox: Inbox) {
    const { appToken, botToken, apiUrl } = slack.settings;
    const receiver = new SocketModeReceiver({
      appToken,
      logger: silentLogger,
      installerOptions: { clientOptions: clientOptions(apiUrl) },
      // When the library's own reconnecting fails, it ends the process with an unhandled rejection.
      autoReconnectEnabled: false,
    });
    const app = new App({
      receiver,
      authorize: async () => ({ botToken, botId: self.botId, botUserId: self.userId }),
      clientOptions: clientOptions(apiUrl),
      logger: silentLogger,
      convoStore: false,
      ignoreSelf: false,
    });
    this.#log = slack.log;
    this.#socket = receiver.client;
    this.#handedOver = listen(app, slack, inbox);

    this.#socket.on("connected", () => {
      this.live = true;
      void inbox.receive({ type: "connected", platform: "slack" });
    });
    this.#socket.on("disconnected", () => {
      if (this.live) void this.#reconnect();
      this.live = false;
    });
    this.#socket.once("ws_message", (hello: unknown) => {
      const connections = Number(/"num_connections": ?(\d+)/.exec(String(hello))?.[1]);
      if (connections > 1) this.#log.warn({ connections }, SECOND_COPY);
    });
  }

  async open(): Promise<void> {
    await this.#socket.start().catch((error: unknown) => {
      throw classifyAppToken(error);
    });
  }

  async close(): Promise<void> {
    this.live = false;
    this.#closing.abort();
    await this.#socket.disconnect();
    await this.#handedOver();
  }

  async #reconnect(): Promise<void> {
    const { signal } = this.#closing;
    for (let retries = 0, wait = waitMs(0); !signal.aborted;) {
      try {
        await sleep(wait, undefined, { signal });
        return await this.open();
      } catch (error) {
        const { message, retryAfterMs } = classifyAppToken(error);
        if (!signal.aborted) this.#log.warn({ reason: message }, "Not connected to Slack; trying again");
        wait = Math.max(retryAfterMs, waitMs(++retries));
      }
    }
  }
}

const SECOND_COPY =
  "Another process is connected to this Slack app and takes some of its events: stop it, unless both share one PARTY_DATABASE_URL.";
