import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import type { Person } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import type { Directory } from "./directory.ts";
import { sizeOf } from "./threads.ts";
import { MAX_FILES, MAX_NAME_LENGTH, MAX_TEXT_BYTES, MAX_UPLOAD_MB, type Spot } from "./wire.ts";

// Base64 is a third longer than its bytes, and the text comes on top.
const MAX_BODY_BYTES = MAX_UPLOAD_MB * 1.5 * 2 ** 20;
const TOO_LARGE = `One message takes ${MAX_UPLOAD_MB} MB of files: send fewer or smaller ones.`;

const id = z.string().regex(/^\w{1,40}$/, "That is not an id: reload the page.");
const text = z
  .string("The request has no text: send it as a string.")
  .refine(
    (written) => Buffer.byteLength(written) <= MAX_TEXT_BYTES,
    `A message takes ${MAX_TEXT_BYTES / 1000} kB of text: attach the rest as a file.`,
  );
const name = z
  .string("The request has no name: send it as a string.")
  .transform((typed) =>
    typed
      .replace(/[\s\p{Cc}]+/gu, " ")
      .replace(/^[ #@]+/, "")
      .trim(),
  )
  .refine((line) => line !== "", "The name is empty: write one.")
  .refine(
    (line) => line.length <= MAX_NAME_LENGTH,
    `A name takes ${MAX_NAME_LENGTH} characters: shorten it.`,
  );
const files = z
  .array(z.object({ name: z.string().min(1).max(255), base64: z.string() }))
  .max(MAX_FILES, `One message takes ${MAX_FILES} files: send the rest in another.`)
  .refine((all) => all.reduce((sum, file) => sum + sizeOf(file), 0) <= MAX_UPLOAD_MB * 1e6, TOO_LARGE);

export const naming = z.object({ name });
export const editing = z.object({ text: text.regex(/\S/, "The message is empty: delete it instead.") });
export const sending = z.object({
  text,
  thread: id.optional(),
  files: files.optional(),
  replyTo: id.optional(),
  mentions: z.array(name).max(50).optional(),
});

export const missing = (what: string): HTTPException =>
  new HTTPException(404, { message: `That ${what} is no longer here: pick another.` });

function parse<T>(schema: z.ZodType<T>, input: unknown): T {
  const { data, error } = schema.safeParse(input);
  if (error) throw new Problem(error.issues[0]?.message);
  return data;
}

export async function bodyOf<T>(context: Context, schema: z.ZodType<T>): Promise<T> {
  const length = context.req.header("content-length");
  if (!length) throw new Problem("The request has no length: send it with Content-Length.");
  if (Number(length) > MAX_BODY_BYTES) throw new Problem(TOO_LARGE);
  const body: unknown = await context.req.json().catch(() => {
    throw new Problem("The request cannot be read: send it as JSON.");
  });
  return parse(schema, body);
}

/** From the path, or for the thread also from the query. */
export const spotIn = ({ req }: Context): Spot =>
  parse(z.object({ channel: id, thread: id.optional() }), { thread: req.query("thread"), ...req.param() });

const posing = z.object({ as: name.optional(), role: z.enum(["moderator", "bot"]).optional() });

/** Whoever holds the token is the owner, and may speak as someone else with `as` and `role`. */
export async function personIn(context: Context, directory: Directory): Promise<Person> {
  const { as, role } = parse(posing, context.req.query());
  if (!as) return directory.owner();
  return {
    id: `as-${encodeURIComponent(as)}`,
    name: as,
    ...(role === "bot" ? { bot: true } : role && { roles: [role] }),
  };
}
