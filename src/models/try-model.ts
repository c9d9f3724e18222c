// What `setup` and `doctor` ask of a server, outside the ledger and with no retry. Only operators see these words.
import { type Check, messageOf, Problem } from "../base/problem.ts";
import { explain, statusOf } from "./failures.ts";
import { findModel, type Model } from "./models.ts";
import { type Reply, trialRequest } from "./request.ts";
import { contextOf, modelsAt } from "./server-context.ts";
import type { ModelSettings, Provider } from "./settings.ts";
import { wireOf } from "./wires/wire.ts";

const TIMEOUT_MS = 60_000;
/** Holds a small review, or the talk that a room keeps before it summarises. */
const GOOD_CONTEXT = 16_384;

/** One tiny call. Its problem is what a room would be told. */
export async function tryModel(settings: ModelSettings, name: string): Promise<Check> {
  const check = { name: `Model ${name}` };
  try {
    const model = findModel(settings, name);
    const wire = await wireOf(model.provider);
    // A local server first loads its model.
    const signal = AbortSignal.timeout(model.isLocal ? model.provider.silenceMs + 1_000 : TIMEOUT_MS);
    const reply = await wire
      .stream(trialRequest(model), { signal })
      .catch((error: unknown) => Promise.reject(explain(error, model)));
    const warning = model.isLocal ? await contextWarning(model, reply) : priceWarning(model);
    return warning ? { ...check, warning } : check;
  } catch (error) {
    return { ...check, problem: messageOf(error) };
  }
}

/** The ids that a server lists. Throws if it cannot be reached or turns down the key; some have no list. */
export async function modelsOffered(provider: Provider): Promise<string[]> {
  try {
    return (await modelsAt(provider)).map(({ id }) => id);
  } catch (error) {
    const status = statusOf(error);
    if (status === 401) throw new Problem("The server turned down the key: paste it again.");
    if (status) return [];
    throw new Problem(
      `Nothing answers at ${new URL(provider.url).origin}: start the server, or check the address.`,
    );
  }
}

async function contextWarning(model: Model, reply: Reply): Promise<string | undefined> {
  const context = Math.min((await contextOf(model, reply)) ?? Infinity, model.provider.context);
  return context < GOOD_CONTEXT
    ? `${model.name} has a context of ${context} tokens, so personas hear only the newest talk, and a review or a record may not fit. Give it ${GOOD_CONTEXT} or more: OLLAMA_CONTEXT_LENGTH in Ollama, --ctx-size in llama.cpp.`
    : undefined;
}

const priceWarning = ({ name, price }: Model): string | undefined =>
  price
    ? undefined
    : `${name} has no known price, so the caps count a million of its tokens as a dollar. If it costs more, set PARTY_PRICES=${name}=IN/OUT, in dollars a million tokens.`;
