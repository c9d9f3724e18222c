// A request and its reply, in no wire format's terms.
import type { Block, Call } from "./call.ts";
import type { Tokens } from "./cost.ts";
import type { Model } from "./models.ts";
import type { SizedPrompt } from "./prompt-size.ts";

export type JsonSchema = Record<string, unknown>;

export interface ModelRequest {
  model: Model;
  prompt: SizedPrompt;
  maxTokens: number;
  /** Each choice of these has a cache of its own. */
  options: {
    effort?: "low" | "medium";
    schema?: JsonSchema;
    tools?: { name: string; description: string; schema: JsonSchema }[];
    searches?: boolean;
    /** It may use no more tools. */
    mustAnswer?: boolean;
  };
  /** What followed the task: each of the model's replies, and what its tools returned. */
  turns: { echo: Reply["echo"]; results: ToolResult[] }[];
  onText?: Call["onText"];
}

export interface ToolCall {
  id: string;
  name: string;
  input: unknown;
}

export interface ToolResult {
  id: string;
  text: string;
  isError: boolean;
}

export interface Reply {
  /** With any reasoning that the model wrote into it. */
  text: string;
  stop: "done" | "length" | "context-full" | "refused" | "paused" | "missed-schema";
  toolCalls: ToolCall[];
  citations: { url: string; title: string | null }[];
  /** What the server counted. */
  counted: Partial<Tokens>;
  /** The reply as its wire must send it back in a tool loop, signed reasoning included. */
  echo: unknown;
  /** What the server calls its software, if it says. */
  software?: string;
}

/** The smallest request that shows whether a model answers, and whether it takes these blocks. */
export const trialRequest = (
  model: Model,
  shared: Block[] = [],
  sizes: SizedPrompt["sizes"] = new Map(),
): ModelRequest => ({
  model,
  prompt: { rules: "", shared, task: "Say OK.", sizes },
  maxTokens: 16,
  options: {},
  turns: [],
});
