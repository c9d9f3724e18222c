import { z } from "zod";
import { Problem } from "../base/problem.ts";
import { estimateTokens } from "../base/wording.ts";
import type { Tool } from "./call.ts";
import type { ModelRequest, ToolCall, ToolResult } from "./request.ts";
import { jsonSchemaOf } from "./structured.ts";

export const describeTools = (tools: Tool[]): ModelRequest["options"]["tools"] =>
  tools.map(({ name, description, input }) => ({ name, description, schema: jsonSchemaOf(input) }));

/** Runs the calls side by side. A mistake, or a result over its share of `spareTokens`, goes back as an error. */
export function runTools(tools: Tool[], uses: ToolCall[], spareTokens: number): Promise<ToolResult[]> {
  return Promise.all(
    uses.map(async (use) => {
      const result = (text: string, isError: boolean): ToolResult => ({ id: use.id, text, isError });
      try {
        return result(await runTool(tools, use, spareTokens / uses.length), false);
      } catch (error) {
        if (error instanceof Problem) return result(error.message, true);
        throw error;
      }
    }),
  );
}

async function runTool(tools: Tool[], use: ToolCall, spareTokens: number): Promise<string> {
  const tool = tools.find(({ name }) => name === use.name);
  if (!tool) throw new Problem(`There is no tool called ${use.name}.`);
  const input = tool.input.safeParse(use.input);
  if (!input.success) throw new Problem(z.prettifyError(input.error));
  const output = await tool.run(input.data);
  if (estimateTokens(output) > spareTokens) {
    throw new Problem("The result does not fit in the prompt: ask for less, or answer with what you have.");
  }
  return output;
}
