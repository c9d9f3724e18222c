import { z } from "zod";

/** The format adds its own fields: `standing` for talk; `findings`, `fixed`, `coverage` and more for a review. */
export const AnswerData = z.looseObject({
  room: z.string(),
  status: z.enum(["done", "running", "stopped", "failed"]),
  turns: z.array(z.looseObject({ speaker: z.string(), text: z.string() })),
  notices: z.array(z.string()),
  next: z.string(),
});
export type AnswerData = z.infer<typeof AnswerData>;
