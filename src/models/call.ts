import type { z } from "zod";
import type { Person, Place } from "../base/place.ts";
import { Problem } from "../base/problem.ts";
import type { Mode, Persona } from "../cast/cast.ts";
import type { Attachment } from "../core/log/entry.ts";

export const PROMPT_TOKEN_LIMIT = 80_000;
export const PROMPT_BYTE_LIMIT = 20_000_000;

export type FileBlock = Extract<Attachment, { base64: string }>;
export type Block = FileBlock | { kind: "text"; text: string };

/** Laid out for the cache: what never changes, what only grows, and last what differs from call to call. */
export interface Prompt {
  rules: string;
  shared: Block[];
  /** The request's last content block. */
  task: string;
}

export interface Tool {
  name: string;
  description: string;
  input: z.ZodObject;
  /** Gets input that has passed the schema. A `Problem` that it throws goes back to the model. */
  run(input: Record<string, unknown>): Promise<string>;
}

export interface Call {
  prompt: Prompt;
  /** Picks the default model and effort: `voice` for personas, `record` for the host's records, summaries and memory. */
  role: "voice" | "record";
  /** `model` or `provider/model`. */
  model?: string;
  /** Whose words these are and what they answer: all that the offline voice goes by. `messages` are people's own words in it. */
  cue?: { speakers: Persona[]; text: string; messages?: string[] };
  /** Thinking included. The default suits a turn. */
  maxTokens?: number;
  /** Run in a bounded loop until the model answers. */
  tools?: Tool[];
  /** Bounds that loop more tightly, where someone waits for the answer. */
  toolRounds?: number;
  /** Search the web, if the operator allows it; the sources are listed under the text. */
  research?: boolean;
  /** Gets the whole text so far. If a call starts over, so does the text. */
  onText?: (text: string) => void;
}

/** Who pays for a call. */
export interface Account {
  place: Place;
  /** When the room opened, which tells one room in a thread from the next. */
  opened: number;
  /** The first of these who is not at their own cap is charged. */
  payers?: Person[];
  /** May use the part of the room's cap that is kept for its record. */
  forRecord?: boolean;
}

export interface Caller extends Account {
  /** Ends the call early. */
  signal: AbortSignal;
  /** Lets the call wait minutes for a rate limit, and gets the line that says so before each long wait. */
  onWait?: (line: string) => Promise<void>;
}

export interface Models {
  /** No model is connected: `write` asks the speakers' probes and `answer` fails. */
  offline: boolean;
  /** The models that a new room deals to its personas. */
  castModels: string[];
  write(call: Call, caller: Caller): Promise<string>;
  /** A structured answer that has passed the schema, after at most one repair. */
  answer<T>(schema: z.ZodType<T>, call: Call, caller: Caller): Promise<T>;
  /** The tokens that an image or PDF adds to such a call. Throws if it cannot be sent. */
  sizeOf(file: FileBlock, call: Pick<Call, "role" | "model">): Promise<number>;
  /** The tokens that such a call's prompt should stay within, if its model's context is known; else `Infinity`. */
  promptLimit(call: Pick<Call, "role" | "model">): number;
  /** The id that a call with this role and model would go to. */
  modelFor(role: Call["role"], model?: string): string;
  /** Whether people in chat may pick this model. */
  allows(model: string): boolean;
  /** `mode`, or the nearest one that the providers of these models can serve. */
  modeFor(mode: Mode, models: (string | undefined)[]): Mode;
}

export type ModelFailure =
  | "refused"
  | "cut-off"
  | "malformed"
  | "attachment"
  | "uncounted"
  | "too-large"
  | "cap"
  | "failed";

/** Why a call gave nothing. The message is one line that a room can be told. */
export class ModelError extends Problem {
  readonly kind: ModelFailure;
  /** For `attachment` and `uncounted`: the blocks of `shared` that cannot be sent. */
  readonly blocks: Block[];

  constructor(kind: ModelFailure, message: string, blocks: Block[] = []) {
    super(message);
    this.kind = kind;
    this.blocks = blocks;
  }
}

export interface Usage {
  calls: number;
  inputTokens: number;
  cacheWriteTokens: number;
  cacheReadTokens: number;
  outputTokens: number;
  dollars: number;
  /** What the cache saved, net of what its writes cost. */
  savedDollars: number;
}
