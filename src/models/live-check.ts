// One small call of each kind that rooms make, for `doctor --live`. Only operators see its words.
import { randomInt } from "node:crypto";
import { z } from "zod";
import type { Check } from "../base/problem.ts";
import type { Telemetry } from "../base/telemetry.ts";
import { MINUTE_MS } from "../base/time.ts";
import { timedCheck } from "../base/timed-check.ts";
import type { Call, Caller, Models } from "./call.ts";
import { createModels } from "./create-models.ts";
import { defaultModels, findModel } from "./models.ts";
import type { ModelServices } from "./sender.ts";
import type { ModelSettings } from "./settings.ts";

const TIMEOUT_MS = 2 * MINUTE_MS;
const PLACE = { platform: "terminal", workspace: "local", channel: "doctor", thread: "live" };

const callerNow = (): Caller => ({
  place: PLACE,
  opened: Date.now(),
  signal: AbortSignal.timeout(TIMEOUT_MS),
});

type Asking = (task: string, rules?: string) => Call;

/** The calls go the way that a room's do, so they count against the caps. */
export async function* checkCalls(settings: ModelSettings, services: ModelServices): AsyncGenerator<Check> {
  if (settings.offline) {
    yield { name: "Model", warning: "None is connected, so no call was tried." };
    return;
  }
  let cacheReads = 0;
  const telemetry: Telemetry = {
    ...services.telemetry,
    measure(metric, amount) {
      if (metric === "cache_read_tokens") cacheReads += amount;
    },
  };
  const models = await createModels(settings, { ...services, telemetry });
  for (const name of defaultModels(settings)) {
    const role = name === settings.models.record && name !== settings.models.voice ? "record" : "voice";
    const asking: Asking = (task, rules = "Be brief.") => ({
      role,
      model: name,
      prompt: { rules, shared: [], task },
    });
    yield await timedCheck(`${name}: cached call`, async () => {
      const { isClaude, cacheMinimum } = findModel(settings, name);
      const call = asking("Say OK.", isClaude ? fillerOf(cacheMinimum) : undefined);
      await models.write(call, callerNow());
      if (!isClaude) return "It answered. Only Claude's cache is checked.";
      const before = cacheReads;
      await models.write(call, callerNow());
      return cacheReads > before
        ? undefined
        : "Nothing was read from the cache, so rooms will cost more: check that a gateway passes cache_control on.";
    });
    yield await timedCheck(`${name}: structured call`, async () => {
      const schema = z.object({ sum: z.number(), parity: z.enum(["even", "odd"]) });
      await models.answer(
        schema,
        asking("Add 2 and 3, and say whether the sum is even or odd."),
        callerNow(),
      );
    });
    yield await timedCheck(`${name}: tool call`, () => tryTool(models, asking));
  }
}

/** Over this many tokens, by any tokeniser. */
const fillerOf = (tokens: number): string =>
  Array.from({ length: tokens / 4 }, (_, line) => `Line ${line} is only filler.`).join("\n");

async function tryTool(models: Models, asking: Asking): Promise<string | undefined> {
  const number = String(randomInt(100, 1000));
  const tool = {
    name: "read_number",
    description: "Gives today's number.",
    input: z.object({}),
    run: async () => number,
  };
  const call = { ...asking("Call read_number, and answer with that number in digits."), tools: [tool] };
  const answer = await models.write(call, callerNow());
  return answer.includes(number) ? undefined : "It did not use the tool, so it cannot read a repository.";
}
