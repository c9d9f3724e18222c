import { z } from "zod";
import { textOf } from "../base/decode.ts";
import { slugOf } from "../base/names.ts";
import { messageOf, Problem } from "../base/problem.ts";
import { asGreeting, asLabel } from "./label.ts";
import { brokenLayer, checkSize, type Layer } from "./layer.ts";
import { t } from "./lines.ts";
import type { MemberEntry } from "./schema.ts";

/** Stays in a card's text until the catalog knows who is asking. */
export const USER = "{{user}}";

// Card editors write null for an empty field, and the specification forbids refusing what is unknown.
const field = z.string().catch("");
const cardSchema = z.object({
  name: z.string().overwrite(asLabel).min(1),
  nickname: field,
  description: field,
  personality: field,
  scenario: field,
  first_mes: field,
  mes_example: field,
  system_prompt: field,
  post_history_instructions: field,
});
const CARD_KEYS = ["spec", "personality", "first_mes", "mes_example", "scenario"];

/** A Character Card, V1 to V3. With `optional`, a file that is no card at all is passed over. */
export function readCard(bytes: Uint8Array, file: string, optional = false): Layer {
  const nothing = (message: string): Layer =>
    optional ? { file, problems: [] } : brokenLayer(file, message);
  const text = /\.png$/i.test(file) ? textInPng(bytes) : textOf(bytes);
  if (text === undefined) return nothing(t("card.notInPicture"));
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const line = position ? text.slice(0, Number(position)).split("\n").length : undefined;
    return brokenLayer(file, t("card.badJson"), line);
  }
  const outer = z.record(z.string(), z.unknown()).catch({}).parse(json);
  const card = cardSchema.safeParse(outer.data).data ?? cardSchema.safeParse(outer).data;
  const resembles = CARD_KEYS.some((key) => key in outer);
  if (card && (resembles || !optional)) return { file, problems: [], members: [memberOf(card)] };
  if (resembles) return brokenLayer(file, t("card.noName"));
  return nothing(t("card.notACard"));
}

function textInPng(bytes: Uint8Array): string | undefined {
  const png = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (png.toString("latin1", 1, 4) !== "PNG") throw new Problem(t("card.notPng"));
  const found = new Map<string, string>();
  // A chunk is its length, its type, its data and a checksum.
  for (let at = 8; at + 8 <= png.length; at += png.readUInt32BE(at) + 12) {
    if (png.toString("latin1", at + 4, at + 8) !== "tEXt") continue;
    const [keyword = "", text = ""] = png
      .toString("latin1", at + 8, at + 8 + png.readUInt32BE(at))
      .split("\0", 2);
    found.set(keyword.toLowerCase(), text);
  }
  const encoded = found.get("ccv3") ?? found.get("chara");
  if (encoded === undefined) return undefined;
  const json = Buffer.from(encoded, "base64");
  checkSize("card.json", json.length);
  return textOf(json);
}

function memberOf(card: z.infer<typeof cardSchema>): MemberEntry {
  const called = (card.nickname.trim() || card.name).slice(0, 100);
  const fill = (text: string): string =>
    text
      .replaceAll("\r\n", "\n")
      .replace(/\{\{char\}\}|<bot>|<char>/gi, () => called)
      .replace(/\{\{user\}\}|<user>/gi, USER)
      .replace(/\{\{(?:original|(?:\/\/|comment:|hidden_key:)(?:[^{}]|\{\{user\}\})*)\}\}/gi, "")
      .trim();
  const part = (label: string, text: string): string => fill(text) && `${label}${fill(text)}`;
  const persona = [
    part("", card.description),
    part("", card.personality),
    part("Background: ", card.scenario),
    part("", card.system_prompt),
    part("", card.post_history_instructions),
    part("Examples of the voice:\n", card.mes_example.replace(/<start>/gi, "")),
  ];
  return {
    code: slugOf(card.name),
    name: card.name,
    persona: persona.filter(Boolean).join("\n\n"),
    greeting: asGreeting(fill(card.first_mes)) || undefined,
  };
}
