import type Anthropic from "@anthropic-ai/sdk";
import type { z } from "zod";
import { promptFile } from "../base/prompt-file.ts";
import { unlessAborted } from "../base/unless-aborted.ts";
import { estimateTokens } from "../base/wording.ts";
import type { Mode } from "../cast/cast.ts";
import {
  type Call,
  type Caller,
  type FileBlock,
  PROMPT_TOKEN_LIMIT,
  ModelError,
  type Models,
} from "./call.ts";
import { t } from "./lines.ts";
import { findModel, type Model, modelName, nearestMode } from "./models.ts";
import { checkPromptBytes, checkPromptTokens, promptTokens } from "./prompt-size.ts";
import { withoutReasoning } from "./replies/reasoning.ts";
import type { ModelRequest } from "./request.ts";
import { type ModelServices, rawTextOf, Sender, textOf } from "./sender.ts";
import type { ModelSettings } from "./settings.ts";
import { jsonSchemaOf, readOrRepair } from "./structured.ts";
import { FileSizes } from "./token-count.ts";
import { describeTool, runTools } from "./tools.ts";
import { sourcesOf, WEB_SEARCH } from "./web-search.ts";

const prompts = promptFile(new URL("connected-models.md", import.meta.url));

/** Thinking spends `maxTokens` too, so they are generous; the prompt sets the length. */
const ROLES = {
  voice: { effort: "low", maxTokens: 4096 },
  record: { effort: "medium", maxTokens: 8192 },
} as const;

const MOST_TOOL_ROUNDS = 12;
/** The second try of a structured answer that was cut off. */
const MORE_ROOM = { times: 4, mostTokens: 32_000 };

/** The models that are reached through the Messages API. */
export class ConnectedModels implements Models {
  readonly offline = false;
  readonly #settings: ModelSettings;
  readonly #sender: Sender;
  readonly #sizes = new FileSizes();
  /** Claude models whose gateway turned out to drop the schema. */
  readonly #ignoringSchemas = new Set<string>();

  constructor(settings: ModelSettings, services: ModelServices) {
    this.#settings = settings;
    this.#sender = new Sender(settings, services);
  }

  async write(call: Call, caller: Caller): Promise<string> {
    const reply = await this.#converse(await this.#requestFor(call, caller), call, caller);
    return textOf(reply).trim() + sourcesOf(reply.content);
  }

  async answer<T>(schema: z.ZodType<T>, call: Call, caller: Caller): Promise<T> {
    const json = jsonSchemaOf(schema);
    const request = await this.#requestFor(call, caller, { type: "json_schema", schema: json });
    const { model, prompt } = request;
    const ask = async (...additions: string[]): Promise<string> => {
      const task = [prompt.task, ...additions].join("\n\n");
      return rawTextOf(await this.#converse({ ...request, prompt: { ...prompt, task } }, call, caller));
    };

    const spelledOut = prompts("schema", { schema: JSON.stringify(json) });
    const text = await (model.isClaude && !this.#ignoringSchemas.has(model.name) ? ask() : ask(spelledOut));
    return readOrRepair(
      schema,
      text,
      ({ faults, isJson }) => {
        const answer = withoutReasoning(text);
        if (!isJson && !answer.startsWith("{")) this.#ignoringSchemas.add(model.name);
        return ask(prompts("repair", { answer: answer.replaceAll("</", "<\\/"), faults }), spelledOut);
      },
      t("answer.malformed", { model: model.name }),
    );
  }

  async sizeOf(file: FileBlock, { role, model }: Pick<Call, "role" | "model">): Promise<number> {
    return this.#sizes.of(file, findModel(this.#settings, this.modelFor(role, model)));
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

  async #requestFor(
    call: Call,
    { signal }: Caller,
    format?: Anthropic.JSONOutputFormat,
  ): Promise<ModelRequest> {
    const model = findModel(this.#settings, this.modelFor(call.role, call.model));
    // The API refuses a request that holds an empty block.
    const shared = call.prompt.shared.filter((block) => block.kind !== "text" || block.text.trim());
    const prompt = { ...call.prompt, shared, sizes: new Map<FileBlock, number>() };
    checkPromptBytes(prompt);
    for (const file of shared.filter((block) => block.kind !== "text"))
      prompt.sizes.set(file, await unlessAborted(this.#sizes.of(file, model), signal));
    checkPromptTokens(prompt);

    const { effort, maxTokens } = ROLES[call.role];
    // Citations cannot be combined with a format.
    const searches = call.research && this.#settings.webSearch && model.isClaude && !format;
    const tools = [...(call.tools ?? []).map(describeTool), ...(searches ? [WEB_SEARCH] : [])];
    const output = { ...(model.takesEffort && { effort }), ...(format && { format }) };
    const options = {
      ...(Object.keys(output).length > 0 && { output_config: output }),
      ...(tools.length > 0 && { tools }),
    };
    return { model, prompt, options, maxTokens: call.maxTokens ?? maxTokens, turns: [] };
  }

  /** Sends the request, and again with what its tools return, until the model has answered. */
  async #converse(request: ModelRequest, call: Call, caller: Caller): Promise<Anthropic.Message> {
    const turns: ModelRequest["turns"] = [];
    // A long search pauses, and its answer then comes in several replies.
    let paused: Anthropic.Message | undefined;
    const { toolRounds = MOST_TOOL_ROUNDS } = call;
    for (let round = 0; round <= toolRounds; round++) {
      const last = round === toolRounds;
      const options = last ? { ...request.options, tool_choice: { type: "none" } as const } : request.options;
      const before = paused ? textOf(paused) : "";
      const onText = call.onText && ((text: string): void => call.onText?.(before + text));
      const reply = await this.#usableReply({ ...request, options, turns, onText }, caller);

      const whole = { ...reply, content: [...(paused?.content ?? []), ...reply.content] };
      const uses = reply.content.filter((block) => block.type === "tool_use");
      paused = reply.stop_reason === "pause_turn" ? whole : undefined;
      if (!paused && uses.length === 0) return whole;

      turns.push({ role: "assistant", content: reply.content as Anthropic.ContentBlockParam[] });
      if (uses.length === 0 || last) continue;
      const spare = PROMPT_TOKEN_LIMIT - promptTokens(request.prompt) - estimateTokens(JSON.stringify(turns));
      turns.push({ role: "user", content: await runTools(call.tools ?? [], uses, spare) });
    }
    throw new ModelError("failed", t("answer.neverCame", { model: request.model.name }));
  }

  /** A reply that is of no use is discarded, and asked for once more if that may help. */
  async #usableReply(request: ModelRequest, caller: Caller): Promise<Anthropic.Message> {
    const first = await this.#sender.send(request, caller);
    const again = secondTry(request, first);
    if (again) request.onText?.("");
    const reply = again ? await this.#sender.send(again, caller) : first;
    checkStop(reply, request.model);
    return reply;
  }
}

function secondTry(request: ModelRequest, { stop_reason }: Anthropic.Message): ModelRequest | undefined {
  if (stop_reason === "schema_enforcement_failed") return request;
  // Thinking spends the same tokens, and how many it takes cannot be known beforehand.
  if (stop_reason !== "max_tokens" || !request.options.output_config?.format) return undefined;
  const maxTokens = Math.min(request.maxTokens * MORE_ROOM.times, MORE_ROOM.mostTokens);
  return maxTokens > request.maxTokens ? { ...request, maxTokens } : undefined;
}

function checkStop({ stop_reason }: Anthropic.Message, { name }: Model): void {
  if (stop_reason === "schema_enforcement_failed") {
    throw new ModelError("malformed", t("answer.malformed", { model: name }));
  }
  if (stop_reason === "refusal") {
    throw new ModelError("refused", t("answer.declined", { model: name }));
  }
  if (stop_reason === "max_tokens" || stop_reason === "model_context_window_exceeded") {
    throw new ModelError("cut-off", t("answer.cutOff", { model: name }));
  }
}
