import type { FakeModel, ModelRequest } from "../../test/fakes/model/model.ts";
import { remark } from "../inputs/prose.ts";
import { figure } from "../report/table.ts";
import { p95 } from "./measuring.ts";
import { isVoice } from "./model.ts";
import { byPersona, type Thread } from "./thread.ts";

/** What the bot adds to one voice, on each side of the model. */
export interface Delay {
  toModel: number;
  toPost: number;
}

/** Follows each message to the calls that it causes, by a ticket number in its text, and each call to its post. */
export class DelayMeter {
  readonly #calls = new Map<number, ModelRequest[]>();
  #tickets = 0;

  constructor(model: FakeModel) {
    model.script((request) => {
      const ticket = Number.parseInt(request.text.slice(request.text.lastIndexOf(" ticket ") + 8));
      if (isVoice(request)) this.#calls.get(ticket)?.push(request);
      return false;
    });
  }

  /** `address` must call exactly so many `voices`. */
  async turn(thread: Thread, address = "@Mary", voices = 1): Promise<Delay[]> {
    const ticket = ++this.#tickets;
    const calls: ModelRequest[] = [];
    this.#calls.set(ticket, calls);
    await thread.say(`${address} what about ticket ${ticket}? ${remark(`ticket ${ticket}`)}`);
    const posts = await thread.posts(voices, byPersona);
    this.#calls.delete(ticket);
    return posts.map((post) => {
      const call = calls.find(({ reply }) => reply === post.text);
      if (!call?.lastTokenAt) throw new Error(`No call for ticket ${ticket} said: ${post.text}`);
      return { toModel: call.arrivedAt - thread.actedAt, toPost: post.at - call.lastTokenAt };
    });
  }
}

export const delayFigures = (name: string, delays: Delay[], atMost: number): string[][] => [
  figure(`${name}: event to model request, p95`, p95(delays.map(({ toModel }) => toModel)), "ms", { atMost }),
  figure(`${name}: last token to post, p95`, p95(delays.map(({ toPost }) => toPost)), "ms", { atMost }),
];
