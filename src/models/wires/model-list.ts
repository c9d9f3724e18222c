import { z } from "zod";

export interface ListedModel {
  id: string;
  /** In tokens. */
  context?: number;
}

const tokens = z.number().positive().optional().catch(undefined);
/** vLLM and llama.cpp each have a field for the context. */
const Listed = z.object({
  id: z.string(),
  max_model_len: tokens,
  meta: z.object({ n_ctx: tokens }).nullish().catch(undefined),
});

/** A server's list of its models, which has one shape on both wires. */
export const listedIn = (data: unknown): ListedModel[] =>
  (z.array(Listed).safeParse(data).data ?? []).map(({ id, max_model_len, meta }) => ({
    id,
    context: max_model_len ?? meta?.n_ctx,
  }));
