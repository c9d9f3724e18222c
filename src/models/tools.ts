import type Anthropic from "@anthropic-ai/sdk";
import { z } from "zod";
import { Problem } from "../base/problem.ts";
import { estimateTokens } from "../base/wording.ts";
import type { Tool } from "./call.ts";
import { textBlock } from "./request.ts";
import { jsonSchemaOf } from "./structured.ts";

export const describeTool = ({ name, description, input }: Tool): Anthropic.Tool => ({
  name,
  description,
  input_schema: { ...jsonSchemaOf(input), type: "object" },
});

/** Runs the calls side by side. A mistake, or a result over its share of `spareTokens`, goes back as an error. */
export function runTools(
  tools: Tool[],
  uses: Anthropic.ToolUseBlock[],
  spareTokens: number,
): Promise<Anthropic.ToolResultBlockParam[]> {
  return Promise.all(
    uses.map(async (use) => {
      const result = (text: string, is_error: boolean): Anthropic.ToolResultBlockParam => ({
        type: "tool_result",
        tool_use_id: use.id,
        content: textBlock(text).text,
        is_error,
      });
      try {
        return result(await runTool(tools, use, spareTokens / uses.length), false);
      } catch (error) {
        if (error instanceof Problem) return result(error.message, true);
        throw error;
      }
    }),
  );
}

async function runTool(tools: Tool[], use: Anthropic.ToolUseBlock, spareTokens: number): Promise<string> {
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
