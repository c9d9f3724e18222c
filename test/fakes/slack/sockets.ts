import type { Server } from "node:http";
import { WebSocketServer, type WebSocket } from "ws";
import { allRead } from "../round-trip.ts";
import { kindOf, manifest, TEAM, type Channel, type State, type Wire } from "./state.ts";

/** Slack allows 3 s. A busy test machine gets longer, so that only a missing ack is a violation. */
const ACK_MS = 15_000;

/** Socket Mode: each payload goes to one of the open connections, and is lost if there is none. */
export class Sockets {
  readonly tickets = new Set<string>();
  readonly #state: State;
  readonly #open = new Map<WebSocket, Map<string, () => void>>();
  #turn = 0;

  constructor(server: Server, state: State) {
    this.#state = state;
    const verifyClient = ({ req }: { req: { url?: string } }) => this.tickets.delete(req.url ?? "");
    new WebSocketServer({ server, verifyClient }).on("connection", (socket) => {
      const waiting = new Map<string, () => void>();
      this.#open.set(socket, waiting);
      socket.on("message", (data: Buffer) => waiting.get(JSON.parse(data.toString()).envelope_id)?.());
      socket.on("error", () => socket.terminate());
      socket.on("close", () => {
        this.#open.delete(socket);
        for (const done of waiting.values()) done();
      });
      socket.send(JSON.stringify({ type: "hello", num_connections: this.#open.size }));
    });
  }

  get count() {
    return this.#open.size;
  }

  flush() {
    return allRead(this.#open.keys());
  }

  /** Resolves on the ack, or when there can be none. */
  async send(type: string, payload: Wire, more: Wire = {}) {
    const [socket, waiting] = [...this.#open][this.#turn++ % this.#open.size] ?? [];
    if (!socket || !waiting) return;
    const envelope_id = this.#state.id("envelope-");
    await new Promise<void>((resolve) => {
      const late = setTimeout(() => {
        this.#state.violations.push(`No ack for ${type} ${payload.type ?? ""}`);
        resolve();
      }, ACK_MS);
      waiting.set(envelope_id, () => {
        clearTimeout(late);
        waiting.delete(envelope_id);
        resolve();
      });
      const accepts_response_payload = type !== "events_api";
      socket.send(JSON.stringify({ envelope_id, type, payload, accepts_response_payload, ...more }));
    });
  }

  /** Sends only what the manifest subscribes to. */
  async event(channel: Channel, event: Wire, attempt = 0) {
    const name = event.type === "message" ? `message.${kindOf(channel)}` : event.type;
    if (!manifest.settings.event_subscriptions.bot_events.includes(name)) return;
    if (["message", "app_mention"].includes(event.type) && !channel.member) return;
    if (event.type === "app_mention" && !this.#state.scopes.has("app_mentions:read")) return;
    const channel_type = kindOf(channel).replace(/s$/, "");
    const { metadata: _, ...fields } = event;
    const payload = {
      type: "event_callback",
      team_id: channel.shared ? "T0GUEST" : TEAM,
      event_id: `Ev${event.ts ?? this.#state.ts()}`,
      event: { ...fields, channel: channel.id, channel_type, event_ts: event.ts },
      authorizations: [{ team_id: TEAM, enterprise_id: null, is_bot: true }],
      is_ext_shared_channel: Boolean(channel.shared),
    };
    await this.send("events_api", payload, {
      retry_attempt: attempt,
      retry_reason: attempt ? "timeout" : "",
    });
  }

  /** What Slack does to a connection every few hours. */
  refresh() {
    for (const socket of this.#open.keys()) {
      socket.send(JSON.stringify({ type: "disconnect", reason: "refresh_requested" }));
    }
  }

  drop() {
    for (const socket of this.#open.keys()) socket.terminate();
    this.#open.clear();
  }
}
