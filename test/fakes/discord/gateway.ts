import type { Server } from "node:http";
import { type WebSocket, WebSocketServer } from "ws";
import { allRead } from "../round-trip.ts";
import { isThread, type Json, snowflake, TOKEN, type World } from "./world.ts";

const INTENTS = { guilds: 1, guildMessages: 512, directMessages: 4096, messageContent: 32768 };

interface Session {
  shard: [number, number];
  intents: number;
  /** Every frame so far, for a resume to replay. */
  frames: string[];
  socket?: WebSocket;
  /** Its events were lost, so it cannot be resumed. */
  lost?: boolean;
}

export class Gateway {
  readonly #world: World;
  readonly #server: WebSocketServer;
  readonly #sessions = new Map<string, Session>();

  constructor(world: World, server: Server) {
    this.#world = world;
    this.#server = new WebSocketServer({ server }).on("connection", (socket) => this.#greet(socket));
    world.emit = (type, data) => this.#emit(type, data);
  }

  get url() {
    return this.#world.origin.replace("http", "ws");
  }

  get connections() {
    return this.#server.clients.size;
  }

  /** How many connections an event of this server, or with none a direct message, would reach. */
  listeners(guild?: string): number {
    return [...this.#sessions.values()].filter((session) => session.socket && this.#serves(session, guild))
      .length;
  }

  flush() {
    return allRead([...this.#sessions.values()].flatMap(({ socket }) => socket ?? []));
  }

  drop(lost: boolean) {
    for (const session of this.#sessions.values()) {
      session.socket?.close(4000);
      Object.assign(session, { socket: undefined, lost });
    }
  }

  close() {
    for (const socket of this.#server.clients) socket.terminate();
    this.#server.close();
  }

  #serves({ shard: [id, count] }: Session, guild = "0") {
    return this.#world.shardOf(count, guild) === id;
  }

  #greet(socket: WebSocket) {
    socket.on("error", () => {});
    socket.on("close", (code) => {
      for (const [id, session] of this.#sessions) {
        if (session.socket !== socket) continue;
        session.socket = undefined;
        if (code === 1000) this.#sessions.delete(id);
      }
    });
    socket.on("message", (frame: Buffer) => {
      const { op, d } = JSON.parse(frame.toString());
      if (op === 1) socket.send(JSON.stringify({ op: 11 }));
      else if (op !== 2 && op !== 6) this.#world.violations.push(`gateway opcode ${op}`);
      else if (d.token !== TOKEN) socket.close(4004);
      else if (op === 2) this.#identify(socket, d);
      else this.#resume(socket, d);
    });
    socket.send(JSON.stringify({ op: 10, d: { heartbeat_interval: 41_250 } }));
  }

  #identify(socket: WebSocket, { shard = [0, 1], intents }: Json) {
    const world = this.#world;
    if (intents & INTENTS.messageContent && world.withheld.has("MessageContent")) return socket.close(4014);
    if (shard[0] >= shard[1]) return socket.close(4010);
    const session: Session = { shard, intents, socket, frames: [] };
    const session_id = snowflake();
    this.#sessions.set(session_id, session);
    const inServer = world.inServer && this.#serves(session, world.guildId);
    send(session, "READY", {
      v: 10,
      user: world.bot,
      application: { id: world.applicationId, flags: 0 },
      guilds: inServer ? [{ id: world.guildId, unavailable: true }] : [],
      session_id,
      resume_gateway_url: this.url,
      shard,
    });
    if (!inServer) return;
    const channels = [...world.channels.values()].filter((channel) => channel.guild_id);
    send(session, "GUILD_CREATE", {
      ...world.guild(),
      unavailable: false,
      members: [world.members.get(world.bot.id)],
      channels: channels.filter((channel) => !isThread(channel)),
      threads: channels.filter((channel) => channel.thread_metadata?.archived === false),
    });
  }

  #resume(socket: WebSocket, { session_id, seq }: Json) {
    const session = this.#sessions.get(session_id);
    if (!session) return socket.send(JSON.stringify({ op: 9, d: false }));
    if (session.lost) {
      // Discord would first refuse with opcode 9. That step is left out, as the library then waits 5 seconds.
      this.#sessions.delete(session_id);
      return this.#identify(socket, session);
    }
    session.socket = socket;
    for (const frame of session.frames.slice(seq)) socket.send(frame);
    send(session, "RESUMED", {});
  }

  #emit(type: string, data: Json) {
    const forMessages = data.guild_id ? INTENTS.guildMessages : INTENTS.directMessages;
    const intent = type.startsWith("MESSAGE") ? forMessages : INTENTS.guilds;
    for (const session of this.#sessions.values()) {
      if (!this.#serves(session, data.guild_id) || !(session.intents & intent)) continue;
      const blind = intent === INTENTS.guildMessages && !(session.intents & INTENTS.messageContent);
      send(session, type, blind ? { ...data, content: "", embeds: [], attachments: [] } : data);
    }
  }
}

function send(session: Session, t: string, d: Json) {
  const frame = JSON.stringify({ op: 0, t, d, s: session.frames.length + 1 });
  session.frames.push(frame);
  session.socket?.send(frame);
}
