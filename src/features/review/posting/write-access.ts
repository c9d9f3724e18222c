import { z } from "zod";

/** Reads GitHub's answer on what a person may do in a repository. */
export const canWrite = (answer: unknown): boolean =>
  ["admin", "write"].includes(z.object({ permission: z.string() }).parse(answer).permission);
