import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Gateway } from "./gateway.ts";
import type { Call, Routes } from "./http.ts";
import { seenPost } from "./reader.ts";
import { check, checkMessage, Malformed, rules } from "./rules.ts";
import { blankMessage, type Json, Refusal, snowflake, type World } from "./world.ts";

/** Discord allows 3 seconds. A busy test machine gets more. */
const PATIENCE_MS = 20_000;

/** The kinds of first answer that each kind of interaction can take. */
const ANSWERS: Record<number, number[]> = { 2: [5, 9], 3: [5, 6, 9], 4: [8], 5: [5, 6] };

interface Open {
  event: Json;
  person: string;
  /** How many connections were sent it. All but one of them must lose. */
  rivals: number;
  answer?: Json;
  thinking?: boolean;
}

export class Interactions {
  /** The messages that only one person sees, which are in no history. */
  readonly ephemeral = new Map<string, Json>();
  readonly #world: World;
  readonly #gateway: Gateway;
  readonly #byToken = new Map<string, Open>();
  readonly #answers = new EventEmitter();

  constructor(world: World, gateway: Gateway) {
    this.#world = world;
    this.#gateway = gateway;
  }

  get thinking(): number {
    return [...this.#byToken.values()].filter((open) => open.thinking).length;
  }

  /** Resolves to the bot's first answer. */
  async send(channel: Json, person: string, fields: Json): Promise<Json> {
    const world = this.#world;
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const { guild_id } = channel;
    while (this.#gateway.listeners(guild_id) === 0) await sleep(10, undefined, { signal });
    const member = world.member(person);
    const event = {
      id: snowflake(),
      application_id: world.applicationId,
      token: `interaction-secret-${snowflake()}`,
      version: 1,
      channel,
      channel_id: channel.id,
      ...(guild_id ? { guild_id, member: { ...member, permissions: "3072" } } : { user: member.user }),
      app_permissions: guild_id ? world.permissions : "49152",
      context: guild_id ? 0 : 1,
      locale: world.locales.get(person) ?? "en-GB",
      entitlements: [],
      authorizing_integration_owners: {},
      ...fields,
    };
    this.#byToken.set(event.token, { event, person, rivals: this.#gateway.listeners(guild_id) });
    world.emit("INTERACTION_CREATE", event);
    const [answer] = await once(this.#answers, event.id, { signal });
    return answer;
  }

  routes(): Routes {
    const application = this.#world.applicationId;
    return {
      "POST /interactions/:/:/callback": ({ body }, id, token) => {
        const open = this.#byToken.get(token);
        if (open?.event.id !== id) throw new Malformed(404, 10062, "Unknown interaction");
        if (open.answer)
          throw new (open.rivals > 1 ? Refusal : Malformed)(400, 40060, "Already acknowledged");
        const answer = check(rules.callback, body);
        if (!ANSWERS[open.event.type]!.includes(answer.type))
          throw new Malformed(400, 50035, "Wrong kind of answer");
        Object.assign(open, { answer, thinking: answer.type === 5 });
        this.#answers.emit(id, answer);
      },
      [`POST /webhooks/${application}/:`]: (call, token) =>
        this.#show(this.#answered(token), call, checkMessage(rules.followUp, call.body, call.files).flags),
      [`PATCH /webhooks/${application}/:/messages/@original`]: (call, token) => {
        const { flags } = checkMessage(rules.editedAnswer, call.body, call.files);
        this.#world.channel(this.#answered(token).event.channel_id);
        const open = this.#placeholder(token);
        return this.#show(open, call, flags | open.answer?.data?.flags);
      },
      [`DELETE /webhooks/${application}/:/messages/@original`]: (_, token) => void this.#placeholder(token),
    };
  }

  #answered(token: string): Open {
    const open = this.#byToken.get(token);
    if (!open?.answer) throw new Malformed(404, 10015, "Unknown Webhook");
    return open;
  }

  #placeholder(token: string): Open {
    const open = this.#answered(token);
    if (!open.thinking) throw new Malformed(400, 0, "That would overwrite or delete a real message");
    open.thinking = false;
    return open;
  }

  #show({ event, person }: Open, { body, files }: Call, flags = 0): Json {
    const world = this.#world;
    const { content = "", components = [] } = body;
    const sender = {
      author: world.bot,
      webhook_id: world.applicationId,
      application_id: world.applicationId,
    };
    const fields = {
      ...sender,
      content: content.trim(),
      components,
      flags,
      attachments: world.attach(files),
    };
    const message: Json = { ...blankMessage(event.channel_id), ...fields };
    this.ephemeral.set(message.id, message);
    world.posts.push({ ...seenPost(world, message, body), ...(flags & 64 && { onlyFor: person }) });
    return message;
  }
}
