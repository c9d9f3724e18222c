import { type Check, messageOf } from "../base/problem.ts";
import { offlineSeats } from "./offline.ts";
import type { Seats } from "./call.ts";
import type { SeatServices } from "./sender.ts";
import type { ModelSettings } from "./settings.ts";

/** The SDK is slow to import, so it loads only where there is a model to call. */
export async function createSeats(settings: ModelSettings, services: SeatServices): Promise<Seats> {
  if (settings.offline) return offlineSeats;
  const { ModelSeats } = await import("./connected-models.ts");
  return new ModelSeats(settings, services);
}

/** Asks each model in the settings for a word. */
export async function checkModels(settings: ModelSettings): Promise<Check[]> {
  if (settings.offline) return [{ name: "Model: none, so the offline voice speaks" }];
  const { tryModel } = await import("./try-model.ts");
  const names = new Set([settings.models.voice, settings.models.record, ...settings.allowed]);
  return Promise.all(
    [...names].map((model) =>
      tryModel(settings, model).then(
        () => ({ name: `Model ${model}` }),
        (error: unknown) => ({ name: `Model ${model}`, problem: messageOf(error) }),
      ),
    ),
  );
}
