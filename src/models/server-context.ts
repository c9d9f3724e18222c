import type { Model } from "./models.ts";
import { contextInOllama, isOllama } from "./ollama.ts";
import type { Reply } from "./request.ts";
import type { Provider } from "./settings.ts";
import type { ListedModel } from "./wires/model-list.ts";
import { wireOf } from "./wires/wire.ts";

const TIMEOUT_MS = 10_000;

/** The models that a server offers. */
export const modelsAt = async (provider: Provider): Promise<ListedModel[]> =>
  (await wireOf(provider)).list(AbortSignal.timeout(TIMEOUT_MS));

/** The size of the context that gave this reply, if its server tells. */
export async function contextOf(model: Model, reply: Reply): Promise<number | undefined> {
  if (isOllama(model, reply)) return contextInOllama(model);
  const listed = await modelsAt(model.provider).catch(() => []);
  // llama.cpp serves its one model under any name.
  return (listed.length === 1 ? listed[0] : listed.find(({ id }) => id === model.id))?.context;
}
