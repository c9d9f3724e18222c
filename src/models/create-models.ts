import type { Check } from "../base/problem.ts";
import type { Models } from "./call.ts";
import { defaultModels, providerOf } from "./models.ts";
import { offlineModels } from "./offline.ts";
import type { ModelServices } from "./sender.ts";
import type { ModelSettings } from "./settings.ts";
import { wireOf } from "./wires/wire.ts";

export async function createModels(settings: ModelSettings, services: ModelServices): Promise<Models> {
  if (settings.offline) return offlineModels;
  const { ConnectedModels } = await import("./connected-models.ts");
  // Now, so that no first reply waits for a library to load.
  await Promise.all(defaultModels(settings).map((model) => wireOf(providerOf(settings, model))));
  return new ConnectedModels(settings, services);
}

/** Asks each model in the settings for a word. */
export async function checkModels(settings: ModelSettings): Promise<Check[]> {
  if (settings.offline) return [{ name: "Model: none, so the offline voice speaks" }];
  const { tryModel } = await import("./try-model.ts");
  const names = new Set([...defaultModels(settings), ...settings.allowed]);
  return Promise.all([...names].map((model) => tryModel(settings, model)));
}
