import { type Check, messageOf } from "../base/problem.ts";
import type { Models } from "./call.ts";
import { offlineModels } from "./offline.ts";
import type { ModelServices } from "./sender.ts";
import type { ModelSettings } from "./settings.ts";

/** The SDK is slow to import, so it loads only where there is a model to call. */
export async function createModels(settings: ModelSettings, services: ModelServices): Promise<Models> {
  if (settings.offline) return offlineModels;
  const { ConnectedModels } = await import("./connected-models.ts");
  return new ConnectedModels(settings, services);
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
