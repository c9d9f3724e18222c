// The request bodies that Discord accepts. Unknown fields are refused too, since one would be a slip.
import { Locale } from "discord.js";
import { z } from "zod";
import { type Json, Refusal } from "./world.ts";

const text = (max: number, min = 1) => z.string().min(min).max(max);
const id = z.string().regex(/^\d{17,20}$/);
const row = (component: z.ZodType<Json>, max: number) =>
  z.strictObject({ type: z.literal(1), components: z.array(component).min(1).max(max) });

const name = text(80).refine(
  (value) => !/clyde|discord|```|^(everyone|here|\s*.?\s*)$|[\u200b\u202e\n]/i.test(value),
  "a name that Discord refuses",
);

const button = z.strictObject({
  type: z.literal(2),
  style: z.int().min(1).max(4),
  label: text(80),
  custom_id: text(100),
});

const message = z.strictObject({
  content: text(2000, 0).optional(),
  flags: z
    .int()
    .refine((flags) => (flags & ~(4 | 4096)) === 0)
    .optional(),
  allowed_mentions: z
    .strictObject({
      parse: z.array(z.enum(["users", "roles", "everyone"])).optional(),
      users: z.array(id).max(100).optional(),
      roles: z.array(id).max(100).optional(),
    })
    .refine(
      ({ parse, users, roles }) =>
        !(users && parse?.includes("users")) && !(roles && parse?.includes("roles")),
    )
    .optional(),
  components: z
    .array(row(button, 5))
    .max(5)
    .refine((rows) => {
      const ids = rows.flatMap(({ components }) => components.map((component) => component.custom_id));
      return new Set(ids).size === ids.length;
    }, "a repeated custom_id")
    .optional(),
  attachments: z
    .array(z.strictObject({ id: z.string(), filename: text(1024) }))
    .max(10)
    .optional(),
});

const textInput = z
  .strictObject({
    type: z.literal(4),
    custom_id: text(100),
    style: z.literal([1, 2]),
    label: text(45),
    value: text(4000).optional(),
    placeholder: text(100).optional(),
    max_length: z.int().min(1).max(4000).optional(),
  })
  .refine(({ value = "", max_length: most = 4000 }) => value.length <= most);
const commandName = z.string().regex(/^[-_'\p{Ll}\p{N}]{1,32}$/u);
const contexts = z.array(z.literal([0, 1, 2])).optional();
const localized = (most: number) => z.partialRecord(z.enum(Locale), text(most)).optional();
const option = z.strictObject({
  type: z.int().min(3).max(11),
  name: commandName,
  description: text(100),
  required: z.boolean().optional(),
  description_localizations: localized(100),
  autocomplete: z.boolean().optional(),
});

export const rules = {
  botMessage: message.extend({ nonce: text(25).optional(), enforce_nonce: z.boolean().optional() }),
  webhookMessage: message.extend({
    username: name.optional(),
    avatar_url: z
      .url({ protocol: /^https?$/ })
      .max(2048)
      .optional(),
  }),
  followUp: message.extend({ flags: z.int().optional() }),
  editedAnswer: message,
  webhook: z.strictObject({ name }),
  thread: z.strictObject({
    name: text(100),
    auto_archive_duration: z.literal([60, 1440, 4320, 10080]).optional(),
  }),
  archiving: z.strictObject({ archived: z.boolean() }),
  role: z.strictObject({
    name: text(100),
    permissions: z.string().optional(),
    mentionable: z.boolean().optional(),
  }),
  commands: z.array(
    z.union([
      z.strictObject({
        id: z.string().optional(),
        type: z.literal(1),
        name: commandName,
        description: text(100),
        description_localizations: localized(100),
        options: z.array(option).max(25),
        contexts,
      }),
      z.strictObject({ type: z.literal(3), name: text(32), name_localizations: localized(32), contexts }),
    ]),
  ),
  callback: z.discriminatedUnion("type", [
    z.strictObject({ type: z.literal(5), data: z.strictObject({ flags: z.literal(64) }).optional() }),
    z.strictObject({ type: z.literal(6) }),
    z.strictObject({
      type: z.literal(8),
      data: z.strictObject({
        choices: z.array(z.strictObject({ name: text(100), value: text(100) })).max(25),
      }),
    }),
    z.strictObject({
      type: z.literal(9),
      data: z.strictObject({
        custom_id: text(100),
        title: text(45),
        components: z.array(row(textInput, 1)).min(1).max(5),
      }),
    }),
  ]),
};

/** A refusal that no correct client would earn. */
export class Malformed extends Refusal {}

export function check(rule: z.ZodType, body: unknown): Json {
  const { error } = rule.safeParse(body);
  if (!error) return body as Json;
  const errors = Object.fromEntries(
    error.issues.map(({ path, message }) => [path[0], { _errors: [{ message }] }]),
  );
  throw new Malformed(400, 50035, `Invalid Form Body: ${z.prettifyError(error)}`, { errors });
}

export function checkMessage(rule: z.ZodType, body: unknown, files: unknown[]): Json {
  const checked = check(rule, body);
  if (!checked.content?.trim() && files.length === 0 && !checked.components?.length) {
    throw new Malformed(400, 50006, "Cannot send an empty message");
  }
  return checked;
}
