import type { z } from "zod";
import { unlessAborted } from "../base/unless-aborted.ts";
import type { Mode } from "../cast/cast.ts";
import {
  type Call,
  type Caller,
  type FileBlock,
  PROMPT_TOKEN_LIMIT,
  ModelError,
  type Models,
} from "./call.ts";
import { ContextSizes } from "./context-sizes.ts";
import { t } from "./lines.ts";
import { findModel, type Model, modelName, nearestMode } from "./models.ts";
import { checkPromptBytes, checkPromptTokens, requestTokens } from "./prompt-size.ts";
import { prompt as prompts } from "./prompts.ts";
import { withoutReasoning } from "./replies/reasoning.ts";
import type { JsonSchema, ModelRequest, Reply } from "./request.ts";
import { type ModelServices, Sender } from "./sender.ts";
import type { ModelSettings } from "./settings.ts";
import { jsonSchemaOf, readOrRepair } from "./structured.ts";
import { FileSizes } from "./token-count.ts";
import { describeTools, runTools } from "./tools.ts";
import { sourcesOf } from "./web-search.ts";

/** Thinking spends `maxTokens` too, so they are generous; the prompt sets the length. */
const ROLES = {
  voice: { effort: "low", maxTokens: 4096 },
  record: { effort: "medium", maxTokens: 8192 },
} as const;

const MOST_TOOL_ROUNDS = 12;
/** The second try of a structured answer that was cut off. */
const MORE_ROOM = { times: 4, mostTokens: 32_000 };

/** The models that are reached over a wire, whichever it is. */
export class ConnectedModels implements Models {
  readonly offline = false;
  readonly castModels: string[];
  readonly #settings: ModelSettings;
  readonly #sender: Sender;
  readonly #contexts = new ContextSizes();
  readonly #sizes = new FileSizes();
  /** Claude models whose gateway turned out to drop the schema. */
  readonly #ignoringSchemas = new Set<string>();

  constructor(settings: ModelSettings, services: ModelServices) {
    this.#settings = settings;
    this.#sender = new Sender(settings, services, this.#contexts);
    this.castModels = settings.castModels;
  }

  async write(call: Call, caller: Caller): Promise<string> {
    const reply = await this.#converse(await this.#requestFor(call, caller), call, caller);
    return withoutReasoning(reply.text).trim() + sourcesOf(reply.citations);
  }

  async answer<T>(schema: z.ZodType<T>, call: Call, caller: Caller): Promise<T> {
    const json = jsonSchemaOf(schema);
    const request = await this.#requestFor(call, caller, json);
    const { model, prompt } = request;
    const ask = async (additions: string[], { toolRounds } = call): Promise<string> => {
      const task = [prompt.task, ...additions].join("\n\n");
      return (
        await this.#converse({ ...request, prompt: { ...prompt, task } }, { ...call, toolRounds }, caller)
      ).text;
    };

    const spelledOut = prompts("schema", { schema: JSON.stringify(json) });
    const text = await ask(model.isClaude && !this.#ignoringSchemas.has(model.name) ? [] : [spelledOut]);
    return readOrRepair(
      schema,
      text,
      ({ faults, isJson }) => {
        const answer = withoutReasoning(text);
        if (!isJson && !answer.startsWith("{")) this.#ignoringSchemas.add(model.name);
        const repair = prompts("repair", { answer: answer.replaceAll("</", "<\\/"), faults });
        // Most servers hold a reply to its schema only where it can call no tool.
        return ask([repair, spelledOut], model.isClaude ? call : { ...call, toolRounds: 0 });
      },
      t("answer.malformed", { model: model.name }),
    );
  }

  async sizeOf(file: FileBlock, { role, model }: Pick<Call, "role" | "model">): Promise<number> {
    return this.#sizes.of(file, findModel(this.#settings, this.modelFor(role, model)));
  }

  promptLimit({ role, model }: Pick<Call, "role" | "model">): number {
    return this.#contexts.promptLimit(findModel(this.#settings, this.modelFor(role, model)));
  }

  modelFor(role: Call["role"], model?: string): string {
    return modelName(this.#settings, role, model);
  }

  allows(model: string): boolean {
    return this.#settings.allowed.includes(this.modelFor("voice", model));
  }

  modeFor(mode: Mode, models: (string | undefined)[]): Mode {
    return nearestMode(this.#settings, mode, models);
  }

  async #requestFor(call: Call, { signal }: Caller, schema?: JsonSchema): Promise<ModelRequest> {
    const model = findModel(this.#settings, this.modelFor(call.role, call.model));
    // The API refuses a request that holds an empty block.
    const shared = call.prompt.shared.filter((block) => block.kind !== "text" || block.text.trim());
    const prompt = { ...call.prompt, shared, sizes: new Map<FileBlock, number>() };
    checkPromptBytes(prompt);
    for (const file of shared.filter((block) => block.kind !== "text"))
      prompt.sizes.set(file, await unlessAborted(this.#sizes.of(file, model), signal));
    checkPromptTokens(prompt);

    const { effort, maxTokens } = ROLES[call.role];
    const options = {
      ...(model.takesEffort && { effort }),
      ...(schema && { schema }),
      ...(call.tools?.length && { tools: describeTools(call.tools) }),
      // Citations cannot be combined with a format.
      ...(call.research && this.#settings.webSearch && model.isClaude && !schema && { searches: true }),
    };
    return { model, prompt, options, maxTokens: call.maxTokens ?? maxTokens, turns: [] };
  }

  /** Sends the request, and again with what its tools return, until the model has answered. */
  async #converse(request: ModelRequest, call: Call, caller: Caller): Promise<Reply> {
    const turns: ModelRequest["turns"] = [];
    // A long search pauses, and its answer then comes in several replies.
    let paused: Reply | undefined;
    const { toolRounds = MOST_TOOL_ROUNDS } = call;
    for (let round = 0; round <= toolRounds; round++) {
      const last = round === toolRounds;
      const options = last ? { ...request.options, mustAnswer: true } : request.options;
      const { text: before = "", citations = [] } = paused ?? {};
      const onText = call.onText && ((text: string): void => call.onText?.(before + text));
      const reply = await this.#usableReply({ ...request, options, turns, onText }, caller);

      const whole = { ...reply, text: before + reply.text, citations: [...citations, ...reply.citations] };
      paused = reply.stop === "paused" ? whole : undefined;
      if (!paused && reply.toolCalls.length === 0) return whole;
      if (last) break;

      const turn: (typeof turns)[number] = { echo: reply.echo, results: [] };
      turns.push(turn);
      const limit = Math.min(PROMPT_TOKEN_LIMIT, this.#contexts.promptLimit(request.model));
      turn.results = await runTools(
        call.tools ?? [],
        reply.toolCalls,
        limit - requestTokens({ ...request, turns }),
      );
    }
    throw new ModelError("failed", t("answer.neverCame", { model: request.model.name }));
  }

  /** A reply that is of no use is discarded, and asked for once more if that may help. */
  async #usableReply(request: ModelRequest, caller: Caller): Promise<Reply> {
    const first = await this.#sender.send(request, caller);
    const again = secondTry(request, first);
    if (again) request.onText?.("");
    const reply = again ? await this.#sender.send(again, caller) : first;
    checkStop(reply, request.model);
    return reply;
  }
}

function secondTry(request: ModelRequest, { stop }: Reply): ModelRequest | undefined {
  if (stop === "missed-schema") return request;
  // Thinking spends the same tokens, and how many it takes cannot be known beforehand.
  if (stop !== "length" || !request.options.schema) return undefined;
  const maxTokens = Math.min(request.maxTokens * MORE_ROOM.times, MORE_ROOM.mostTokens);
  return maxTokens > request.maxTokens ? { ...request, maxTokens } : undefined;
}

function checkStop({ stop }: Reply, { name }: Model): void {
  if (stop === "missed-schema") {
    throw new ModelError("malformed", t("answer.malformed", { model: name }));
  }
  if (stop === "refused") {
    throw new ModelError("refused", t("answer.declined", { model: name }));
  }
  if (stop === "length" || stop === "context-full") {
    throw new ModelError("cut-off", t("answer.cutOff", { model: name }));
  }
}
