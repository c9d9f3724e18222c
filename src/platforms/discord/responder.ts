import { InteractionResponseType as Answer, InteractionType, MessageFlags, Routes } from "discord.js";
import { RESTJSONErrorCodes } from "discord.js";
import type { APIInteraction, APIInteractionResponse, REST } from "discord.js";
import PQueue from "p-queue";
import type { Post } from "../../core/room/platform.ts";
import { compose } from "./compose.ts";
import { failWith, hasCode } from "./failures.ts";
import type { Session } from "./session.ts";

/** Answers one interaction, so that only its author sees. */
export class Responder {
  readonly #rest: REST;
  readonly #interaction: APIInteraction;
  /** Discord shows "Party is thinking…" until that placeholder is replaced or deleted. */
  #thinking = false;
  readonly #requests = new PQueue({ concurrency: 1 });

  constructor(session: Session, interaction: APIInteraction) {
    this.#rest = session.client.rest;
    this.#interaction = interaction;
  }

  /** Resolves to false if another process that heard the same interaction has answered first. */
  async answer(body: APIInteractionResponse): Promise<boolean> {
    const { id, token } = this.#interaction;
    try {
      await this.#rest.post(Routes.interactionCallback(id, token), { body, auth: false });
      return true;
    } catch (error) {
      if (hasCode(error, RESTJSONErrorCodes.InteractionHasAlreadyBeenAcknowledged)) return false;
      throw error;
    }
  }

  /** A button or a form needs no placeholder; a command cannot do without. */
  async acknowledge(): Promise<boolean> {
    if (this.#interaction.type !== InteractionType.ApplicationCommand) {
      return this.answer({ type: Answer.DeferredMessageUpdate });
    }
    this.#thinking = await this.answer({
      type: Answer.DeferredChannelMessageWithSource,
      data: { flags: MessageFlags.Ephemeral },
    });
    return this.#thinking;
  }

  reply(post: Post): Promise<void> {
    const { application_id: application, token } = this.#interaction;
    const { body, files } = compose(post);
    const flags = MessageFlags.SuppressEmbeds | MessageFlags.Ephemeral;
    const request = { body, files, auth: false };
    return this.#inOrder(() =>
      this.#thinking
        ? this.#rest.patch(Routes.webhookMessage(application, token), request)
        : this.#rest.post(Routes.webhook(application, token), { ...request, body: { ...body, flags } }),
    );
  }

  finish(): Promise<void> {
    const { application_id: application, token } = this.#interaction;
    return this.#inOrder(async () => {
      if (this.#thinking) await this.#rest.delete(Routes.webhookMessage(application, token), { auth: false });
    });
  }

  #inOrder(request: () => Promise<unknown>): Promise<void> {
    return this.#requests.add(async () => {
      await request().catch(failWith());
      this.#thinking = false;
    });
  }
}
