import { type APIWebhook, type REST, Routes } from "discord.js";
import { byAge } from "./api.ts";
import { failWith } from "./failures.ts";
import { askForPermissions } from "./permissions.ts";

export interface Webhook {
  id: string;
  token: string;
}

/** One webhook for each channel, shared by its threads and by every persona. */
export class Webhooks {
  readonly #rest: REST;
  readonly #applicationId: () => string;
  readonly #byChannel = new Map<string, Promise<Webhook>>();
  readonly #ids = new Set<string>();

  constructor(rest: REST, applicationId: () => string) {
    this.#rest = rest;
    this.#applicationId = applicationId;
  }

  of(channel: string): Promise<Webhook> {
    const webhook =
      this.#byChannel.get(channel) ??
      this.#findOrCreate(channel).catch((error: unknown) => {
        this.forget(channel);
        return failWith(askForPermissions(["ManageWebhooks"]))(error);
      });
    this.#byChannel.set(channel, webhook);
    return webhook;
  }

  forget(channel: string): void {
    this.#byChannel.delete(channel);
  }

  includes(id: string): boolean {
    return this.#ids.has(id);
  }

  async #findOrCreate(channel: string): Promise<Webhook> {
    const route = Routes.channelWebhooks(channel);
    const applicationId = this.#applicationId();
    const listed = (await this.#rest.get(route)) as APIWebhook[];
    const { id, token = "" } =
      listed.sort(byAge).find((webhook) => webhook.application_id === applicationId && webhook.token) ??
      ((await this.#rest.post(route, { body: { name: "Partyline" } })) as APIWebhook);
    this.#ids.add(id);
    return { id, token };
  }
}
