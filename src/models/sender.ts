import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Budget, partOfHeap } from "../base/budget.ts";
import { channelPath, type TraitsAt } from "../base/place.ts";
import type { Telemetry } from "../base/telemetry.ts";
import { unlessAborted } from "../base/unless-aborted.ts";
import { estimateTokens } from "../base/wording.ts";
import type { Store } from "../store/store.ts";
import { type CachePlan, CachePlanner } from "./cache-planner.ts";
import { type Block, type Caller, ModelError } from "./call.ts";
import type { ContextSizes } from "./context-sizes.ts";
import { estimateCost, shortened } from "./cost-estimate.ts";
import { costOf, promptTokensOf, type Tokens } from "./cost.ts";
import {
  explain,
  isOverflow,
  isSilence,
  mayPass,
  refusedAttachments,
  statusOf,
  suspectsOf,
} from "./failures.ts";
import { FairSlots } from "./fair-slots.ts";
import { Ledger } from "./ledger.ts";
import { t } from "./lines.ts";
import { mediaBytes, requestTokens } from "./prompt-size.ts";
import { DraftGate } from "./replies/reasoning.ts";
import { type ModelRequest, type Reply, trialRequest } from "./request.ts";
import { Retries } from "./retries.ts";
import { ServerLine } from "./server-line.ts";
import type { ModelSettings, Price, Provider } from "./settings.ts";
import { type Progress, wireOf } from "./wires/wire.ts";

export interface ModelServices {
  store: Pick<Store, "counters">;
  telemetry: Telemetry;
  traitsAt?: TraitsAt;
  /** Sees each request as it is sent. */
  onRequest?: (body: unknown) => void;
}

/** Gets one request answered: in its turn, marked for the cache, paid for, and tried again if need be. */
export class Sender {
  readonly #services: ModelServices;
  readonly #ledger: Ledger;
  readonly #slots: FairSlots;
  readonly #lines = new Map<Provider, ServerLine>();
  readonly #contexts: ContextSizes;
  /** Each call under way holds several copies of its prompt. */
  readonly #sending = new Budget(partOfHeap(14, 128_000_000));
  readonly #cache = new CachePlanner();
  readonly #drafts = new DraftGate();

  constructor(settings: ModelSettings, services: ModelServices, contexts: ContextSizes) {
    this.#contexts = contexts;
    this.#services = services;
    this.#ledger = new Ledger(services.store, settings.caps, services.traitsAt);
    this.#slots = new FairSlots(settings.maxCalls);
  }

  async send(asked: ModelRequest, caller: Caller): Promise<Reply> {
    const { telemetry } = this.#services;
    const { model } = asked;
    const { signal } = caller;
    // A room's calls share one signal, and Node would warn of a leak from the eleventh on.
    setMaxListeners(0, signal);
    const channel = channelPath(caller.place);
    const line = this.#lines.get(model.provider) ?? new ServerLine(model.provider);
    this.#lines.set(model.provider, line);
    const policy = new Retries({ patient: caller.onWait !== undefined });
    const call = { hadCompany: false };
    let hasLinedUp = false;
    for (let retries = 0; ; retries++) {
      const context = this.#contexts.of(model);
      const request = this.#contexts.fitted(asked);
      try {
        const reply = await line.run(channel, signal, call, () =>
          this.#sending.run(mediaBytes(request.prompt), () =>
            this.#slots.run(channel, signal, () => this.#attempt(request, caller)),
          ),
        );
        await this.#contexts.check(request, context, reply);
        if (reply.stop === "length" && request.maxTokens < asked.maxTokens)
          throw this.#contexts.noRoomToAnswer(model);
        return reply;
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof ModelError) throw error;
        const suspects = suspectsOf(error, request.prompt.shared);
        if (suspects.length > 0)
          throw refusedAttachments(model, await this.#culprits(suspects, request, caller));
        // Claude's context is larger than any prompt of ours.
        if (isOverflow(error) && !model.isClaude)
          throw this.#contexts.refused(request, context, error.message);
        const wait = policy.after(error);
        telemetry.log.warn({ model: model.name, status: statusOf(error), retries }, "A model call failed");
        // A local server may only have been busy with our other calls, so this one gets a turn by itself.
        const wasCrowded = model.isLocal && call.hadCompany && (isSilence(error) || mayPass(error));
        if (!wait && (hasLinedUp || !wasCrowded)) throw explain(error, model);
        telemetry.measure("model_retries", 1);
        request.onText?.("");
        if (wait) {
          const seconds = Math.ceil(wait.ms / 1000);
          if (wait.isLong) await caller.onWait?.(t("server.waiting", { model: model.name, seconds }));
          signal.throwIfAborted();
          await unlessAborted(sleep(wait.ms, undefined, { signal }), signal);
        } else {
          hasLinedUp = true;
          line.oneAtATime();
        }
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

  async #attempt(request: ModelRequest, caller: Caller): Promise<Reply> {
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
      let seen: Progress | undefined;
      let reply: Reply | undefined;
      let unanswered = false;
      try {
        signal.throwIfAborted();
        const sent = tooShort ? shortened(request, outputTokens) : request;
        reply = await this.#stream(sent, plan, signal, (progress) => (seen = progress)).catch(
          (error: unknown) => {
            // The server bills a prompt that it has read, even if we hang up before it says so.
            unanswered = signal.aborted || isSilence(error);
            throw error;
          },
        );
        if (tooShort && reply.stop === "length") throw tooShort;
        return reply;
      } finally {
        const known = reply ?? seen ?? (unanswered ? { text: "", counted: {} } : undefined);
        const used = known && tokensOf(known, request);
        if (used) this.#measure(used, model.price);
        // A reply that is paid for is kept even if the disk is full; its reservation then stands as spent.
        const settled = settle(used).catch(() =>
          this.#services.telemetry.log.error("A model call could not be settled"),
        );
        // Words that someone is waiting for are logged next, so the two writes can share one wait for the disk.
        if (!request.onText || !reply) await settled;
      }
    } finally {
      plan?.ended();
    }
  }

  async #stream(
    request: ModelRequest,
    plan: CachePlan | undefined,
    signal: AbortSignal,
    onSeen: (progress: Progress) => void,
  ): Promise<Reply> {
    const { model, onText } = request;
    const wire = await wireOf(model.provider);
    // A listener's error ends the call. Thrown into the wire, it would pass for the server's and be paid for again.
    const hangUp = new AbortController();
    const abort = (): void => hangUp.abort(signal.reason);
    signal.throwIfAborted();
    signal.addEventListener("abort", abort);
    let hadBegun = false;
    let shown = 0;
    const onProgress = (progress: Progress): void => {
      onSeen(progress);
      try {
        if (progress.hasBegun && !hadBegun) plan?.begun();
        if (progress.text.length > shown) onText?.(this.#drafts.draftOf(model, progress.text));
      } catch (error) {
        hangUp.abort(error);
      }
      hadBegun = progress.hasBegun;
      shown = progress.text.length;
    };
    const options = {
      signal: hangUp.signal,
      marks: plan?.marks,
      onRequest: this.#services.onRequest,
      onProgress,
    };
    const reply = await wire.stream(request, options).finally(() => {
      signal.removeEventListener("abort", abort);
      hangUp.signal.throwIfAborted();
    });
    if (onText) this.#drafts.learnFrom(model, reply.text);
    return reply;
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

/** As the server counted. What it did not count, as in a stream that was cut, is estimated, so caps still hold. */
function tokensOf(
  { text, counted, stop }: Pick<Reply, "text" | "counted"> & Partial<Reply>,
  request: ModelRequest,
): Tokens {
  const {
    inputTokens = 0,
    cacheWriteTokens = 0,
    cacheReadTokens = 0,
    outputTokens = 0,
    searches = 0,
  } = counted;
  return {
    inputTokens: promptTokensOf(counted) > 0 ? inputTokens : requestTokens(request),
    cacheWriteTokens,
    cacheReadTokens,
    outputTokens: stop && outputTokens ? outputTokens : Math.max(outputTokens, estimateTokens(text)),
    searches,
  };
}
