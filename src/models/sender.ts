import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type Anthropic from "@anthropic-ai/sdk";
import { Budget, partOfHeap } from "../base/budget.ts";
import { channelPath, type TraitsAt } from "../base/place.ts";
import type { Telemetry } from "../base/telemetry.ts";
import { unlessAborted } from "../base/unless-aborted.ts";
import { estimateTokens } from "../base/wording.ts";
import type { Store } from "../store/store.ts";
import { type CachePlan, CachePlanner } from "./cache-planner.ts";
import { type Block, type Caller, ModelError } from "./call.ts";
import { clientOf } from "./client.ts";
import { estimateCost, shortened } from "./cost-estimate.ts";
import { costOf, type Tokens } from "./cost.ts";
import { explain, refusedAttachments, statusOf, suspectsOf } from "./failures.ts";
import { FairSlots } from "./fair-slots.ts";
import { Ledger } from "./ledger.ts";
import { t } from "./lines.ts";
import { mediaBytes, promptTokens } from "./prompt-size.ts";
import { DraftGate, withoutReasoning } from "./replies/reasoning.ts";
import { bodyOf, type ModelRequest, type RequestBody, trialRequest } from "./request.ts";
import { Retries } from "./retries.ts";
import { APIConnectionTimeoutError } from "./sdk.ts";
import type { ModelSettings, Price } from "./settings.ts";

export interface ModelServices {
  store: Pick<Store, "counters">;
  telemetry: Telemetry;
  traitsAt?: TraitsAt;
  /** Sees each request as it is sent. */
  onRequest?: (body: RequestBody) => void;
}

/** Gets one request answered: in its turn, marked for the cache, paid for, and tried again if need be. */
export class Sender {
  readonly #services: ModelServices;
  readonly #ledger: Ledger;
  readonly #slots: FairSlots;
  /** Each call under way holds several copies of its prompt. */
  readonly #sending = new Budget(partOfHeap(14, 128_000_000));
  readonly #cache = new CachePlanner();
  readonly #drafts = new DraftGate();

  constructor(settings: ModelSettings, services: ModelServices) {
    this.#services = services;
    this.#ledger = new Ledger(services.store, settings.caps, services.traitsAt);
    this.#slots = new FairSlots(settings.maxCalls);
  }

  async send(request: ModelRequest, caller: Caller): Promise<Anthropic.Message> {
    const { telemetry } = this.#services;
    // A room's calls share one signal, and Node would warn of a leak from the eleventh on.
    setMaxListeners(0, caller.signal);
    const policy = new Retries({ patient: caller.onWait !== undefined });
    for (let retries = 0; ; retries++) {
      try {
        return await this.#sending.run(mediaBytes(request.prompt), () =>
          this.#slots.run(channelPath(caller.place), caller.signal, () => this.#attempt(request, caller)),
        );
      } catch (error) {
        caller.signal.throwIfAborted();
        if (error instanceof ModelError) throw error;
        const suspects = suspectsOf(error, request.prompt.shared);
        if (suspects.length > 0)
          throw refusedAttachments(request.model, await this.#culprits(suspects, request, caller));
        const wait = policy.after(error);
        telemetry.log.warn(
          { model: request.model.name, status: statusOf(error), retries },
          "A model call failed",
        );
        if (!wait) throw explain(error, request.model);
        telemetry.measure("model_retries", 1);
        request.onText?.("");
        const seconds = Math.ceil(wait.ms / 1000);
        if (wait.isLong) await caller.onWait?.(t("server.waiting", { model: request.model.name, seconds }));
        caller.signal.throwIfAborted();
        await unlessAborted(sleep(wait.ms, undefined, { signal: caller.signal }), caller.signal);
      }
    }
  }

  /** Tries each attachment alone. If each passes, they are too much together, and the newest goes. */
  async #culprits(suspects: Block[], { model, prompt }: ModelRequest, caller: Caller): Promise<Block[]> {
    if (suspects.length === 1) return suspects;
    const refused = await Promise.all(
      suspects.map((block) =>
        this.send(trialRequest(model, [block], prompt.sizes), caller).then(
          () => [],
          (error: unknown) => {
            if (error instanceof ModelError && error.kind === "attachment") return [block];
            throw error;
          },
        ),
      ),
    );
    return refused.flat().length > 0 ? refused.flat() : suspects.slice(-1);
  }

  async #attempt(request: ModelRequest, caller: Caller): Promise<Anthropic.Message> {
    const { model, prompt, options } = request;
    const plan = model.isClaude
      ? await this.#cache.plan(
          JSON.stringify([model.name, options]),
          prompt,
          model.cacheMinimum,
          caller.signal,
        )
      : undefined;
    try {
      const { signal } = caller;
      const { outputTokens, tooShort, settle } = await this.#ledger.reserve(
        caller,
        estimateCost(request, signal),
      );
      let seen: Anthropic.Message | undefined;
      let unanswered = false;
      try {
        signal.throwIfAborted();
        const sent = tooShort ? shortened(request, outputTokens) : request;
        const reply = await this.#stream(sent, plan, signal, (message) => (seen = message)).catch(
          (error: unknown) => {
            // The server bills a prompt that it has read, even if we hang up before it says so.
            unanswered = signal.aborted || error instanceof APIConnectionTimeoutError;
            throw error;
          },
        );
        if (tooShort && reply.stop_reason === "max_tokens") throw tooShort;
        return reply;
      } finally {
        const used = seen ? tokensOf(seen, request) : unanswered ? promptOnly(request) : undefined;
        if (used) this.#measure(used, model.price);
        // A reply that is paid for is kept even if the disk is full; its reservation then stands as spent.
        const settled = settle(used).catch(() =>
          this.#services.telemetry.log.error("A model call could not be settled"),
        );
        // Words that someone is waiting for are logged next, so the two writes can share one wait for the disk.
        if (!request.onText || !seen?.stop_reason) await settled;
      }
    } finally {
      plan?.ended();
    }
  }

  async #stream(
    request: ModelRequest,
    plan: CachePlan | undefined,
    signal: AbortSignal,
    onProgress: (message: Anthropic.Message) => void,
  ): Promise<Anthropic.Message> {
    const body = bodyOf(request, plan?.marks ?? []);
    this.#services.onRequest?.(body);
    const stream = clientOf(request.model.provider).messages.stream(body, { signal });
    // The SDK would pass off an error from a listener as its own, and the call would be paid for again.
    let ours: unknown;
    stream.on("streamEvent", (event, message) => {
      onProgress(message);
      try {
        if (event.type === "content_block_start") plan?.begun();
        if (event.type === "content_block_delta" && event.delta.type === "text_delta")
          request.onText?.(this.#drafts.draftOf(request.model, rawTextOf(message)));
      } catch (error) {
        ours = error;
      }
      if (ours) stream.abort();
    });
    const message = await stream.finalMessage().catch((error: unknown) => Promise.reject(ours ?? error));
    if (ours) throw ours;
    if (request.onText) this.#drafts.learnFrom(request.model, rawTextOf(message));
    return message;
  }

  #measure(used: Tokens, price: Price | undefined): void {
    const { telemetry } = this.#services;
    telemetry.measure("input_tokens", used.inputTokens);
    telemetry.measure("cache_write_tokens", used.cacheWriteTokens);
    telemetry.measure("cache_read_tokens", used.cacheReadTokens);
    telemetry.measure("output_tokens", used.outputTokens);
    if (price) telemetry.measure("cost_dollars", costOf(used, price));
  }
}

export const rawTextOf = ({ content }: Anthropic.Message): string =>
  content.map((block) => (block.type === "text" ? block.text : "")).join("");

/** The words of a reply, less the thinking that some local models put before them. */
export const textOf = (message: Anthropic.Message): string => withoutReasoning(rawTextOf(message));

const promptOnly = ({ prompt }: ModelRequest): Tokens => ({
  inputTokens: promptTokens(prompt),
  cacheWriteTokens: 0,
  cacheReadTokens: 0,
  outputTokens: 0,
  searches: 0,
});

/** As the server counted. What it did not count, as in a stream that was cut, is estimated, so caps still hold. */
function tokensOf(message: Anthropic.Message, { prompt }: ModelRequest): Tokens {
  const { usage } = message;
  const cacheWriteTokens = usage.cache_creation_input_tokens ?? 0;
  const cacheReadTokens = usage.cache_read_input_tokens ?? 0;
  const counted = usage.output_tokens || 0;
  return {
    inputTokens: usage.input_tokens || (cacheWriteTokens + cacheReadTokens > 0 ? 0 : promptTokens(prompt)),
    cacheWriteTokens,
    cacheReadTokens,
    outputTokens:
      message.stop_reason && counted ? counted : Math.max(counted, estimateTokens(rawTextOf(message))),
    searches: usage.server_tool_use?.web_search_requests ?? 0,
  };
}
