import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import type { Person } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import type { Directory } from "./directory.ts";
import { t } from "./lines.ts";
import { sizeOf } from "./threads.ts";
import { MAX_FILES, MAX_NAME_LENGTH, MAX_TEXT_BYTES, MAX_UPLOAD_MB, type Conversation } from "./wire.ts";

// Base64 is a third longer than its bytes, and the text comes on top.
const MAX_BODY_BYTES = MAX_UPLOAD_MB * 1.5 * 2 ** 20;
const tooLarge = (): string => t("filesTooLarge", { megabytes: MAX_UPLOAD_MB });

const id = z.string().regex(/^\w{1,40}$/, { error: () => t("badId") });
const text = z
  .string({ error: () => t("noText") })
  .refine((written) => Buffer.byteLength(written) <= MAX_TEXT_BYTES, {
    error: () => t("textTooLong", { kilobytes: MAX_TEXT_BYTES / 1000 }),
  });
const name = z
  .string({ error: () => t("noName") })
  .transform((typed) =>
    typed
      .replace(/[\s\p{Cc}]+/gu, " ")
      .replace(/^[ #@]+/, "")
      .trim(),
  )
  .refine((line) => line !== "", { error: () => t("emptyName") })
  .refine((line) => line.length <= MAX_NAME_LENGTH, {
    error: () => t("nameTooLong", { most: MAX_NAME_LENGTH }),
  });
const files = z
  .array(z.object({ name: z.string().min(1).max(255), base64: z.string() }))
  .max(MAX_FILES, { error: () => t("tooManyFiles", { most: MAX_FILES }) })
  .refine((all) => all.reduce((sum, file) => sum + sizeOf(file), 0) <= MAX_UPLOAD_MB * 1e6, {
    error: tooLarge,
  });

export const naming = z.object({ name });
export const editing = z.object({ text: text.regex(/\S/, { error: () => t("emptyEdit") }) });
export const sending = z.object({
  text,
  thread: id.optional(),
  files: files.optional(),
  replyTo: id.optional(),
  mentions: z.array(name).max(50).optional(),
  form: z.object({ command: text, ask: text, most: z.number().optional(), draft: text }).optional(),
  topicBox: z.object({ party: z.string().max(200).optional() }).optional(),
});

export const missing = (what: "channel" | "thread" | "file" | "record"): HTTPException =>
  new HTTPException(404, { message: t(`missing.${what}`) });

function parse<T>(schema: z.ZodType<T>, input: unknown): T {
  const { data, error } = schema.safeParse(input);
  if (error) throw new Problem(error.issues[0]?.message);
  return data;
}

export async function bodyOf<T>(context: Context, schema: z.ZodType<T>): Promise<T> {
  const length = context.req.header("content-length");
  if (!length) throw new Problem(t("noLength"));
  if (Number(length) > MAX_BODY_BYTES) throw new Problem(tooLarge());
  const body: unknown = await context.req.json().catch(() => {
    throw new Problem(t("notJson"));
  });
  return parse(schema, body);
}

/** From the path, or for the thread also from the query. */
export const conversationIn = ({ req }: Context): Conversation =>
  parse(z.object({ channel: id, thread: id.optional() }), { thread: req.query("thread"), ...req.param() });

const speakingAs = z.object({ as: name.optional(), role: z.enum(["moderator", "bot"]).optional() });

/** Whoever holds the token is the owner, and may speak as someone else with `as` and `role`. */
export async function personIn(context: Context, directory: Directory): Promise<Person> {
  const { as, role } = parse(speakingAs, context.req.query());
  if (!as) return directory.owner();
  return {
    id: `as-${encodeURIComponent(as)}`,
    name: as,
    ...(role === "bot" ? { bot: true } : role && { roles: [role] }),
  };
}

/** The browser's first language. Other programs send none, or `*`. */
export const localeIn = (context: Context): string | undefined =>
  /^[a-z]{2,3}(?:-\w{2,8}){0,3}/i.exec(context.req.header("accept-language") ?? "")?.[0];
