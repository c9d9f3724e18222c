import { expect, onTestFinished } from "vitest";
import { readModelSettings } from "../../src/app/model-settings.ts";
import { Environment } from "../../src/base/environment.ts";
import type { Block, Call, Caller, ModelError } from "../../src/models/call.ts";
import { createModels } from "../../src/models/create-models.ts";
import { Ledger } from "../../src/models/ledger.ts";
import { type FakeModelOptions, startFakeModel } from "../fakes/model/model.ts";
import { silentTelemetry, temporaryStore } from "../fakes/store.ts";

export const settingsOf = (variables: Record<string, string>, file = {}) =>
  readModelSettings(new Environment(variables, import.meta.dirname, file));

export async function startModel(options?: FakeModelOptions) {
  const model = await startFakeModel(options);
  onTestFinished(async () => {
    await model.close();
    expect(model.violations).toEqual([]);
  });
  return model;
}

export async function setUp(variables: Record<string, string> = {}, options?: FakeModelOptions) {
  const model = await startModel(options);
  const store = await temporaryStore();
  onTestFinished(() => store.close());
  const settings = settingsOf({ ...model.env, ...variables });
  const traitsAt = ({ platform }: { platform: string }) => ({ operatorOnly: platform === "web" });
  const warnings: unknown[] = [];
  const log = { ...silentTelemetry.log, warn: (about: unknown) => void warnings.push(about) };
  const models = await createModels(settings, { store, telemetry: { ...silentTelemetry, log }, traitsAt });
  const ledger = new Ledger(store, settings.caps, traitsAt);
  return {
    model,
    store,
    settings,
    models,
    ledger,
    warnings,
    write: (call: Call = callOf(), caller = callerIn()) => models.write(call, caller),
    usage: (caller = callerIn()) => ledger.room(caller.place, caller.opened),
  };
}

export const callerIn = (channel = "C1", thread = "1", signal = new AbortController().signal): Caller => ({
  place: { platform: "slack", workspace: "T1", channel, thread },
  opened: 1,
  signal,
});

export const callOf = (shared: Block[] = [], more: Partial<Call> = {}, name = "Vex"): Call => ({
  role: "voice",
  prompt: { rules: "Be brief.", shared, task: `Speak as ${name}.` },
  ...more,
});

/** A block that the fake model counts as `tokens`. */
export const textOf = (label: string, tokens: number): Block => ({
  kind: "text",
  text: label.padEnd(tokens * 4, "."),
});

export const failureOf = (call: Promise<unknown>): Promise<ModelError> =>
  call.then(
    () => expect.unreachable("The call should have failed"),
    (error) => error,
  );
