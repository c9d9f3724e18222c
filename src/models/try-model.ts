import { clientOf } from "./client.ts";
import { explain } from "./failures.ts";
import { findModel } from "./models.ts";
import { bodyOf, trialRequest } from "./request.ts";
import type { ModelSettings } from "./settings.ts";

const TIMEOUT_MS = 60_000;

/** One tiny call, outside the ledger and with no retry. Throws what a room would be told. */
export async function tryModel(settings: ModelSettings, name: string): Promise<void> {
  const model = findModel(settings, name);
  try {
    await clientOf(model.provider)
      .messages.stream(bodyOf(trialRequest(model), []), { signal: AbortSignal.timeout(TIMEOUT_MS) })
      .finalMessage();
  } catch (error) {
    throw explain(error, model);
  }
}
