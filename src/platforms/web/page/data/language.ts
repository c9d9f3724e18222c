import { ENGLISH, takeLanguageFrom, type Translations } from "../../../../base/catalogue.ts";
import type { PageLines } from "../../wire.ts";
import { Cell } from "./cell.ts";

export const pageLanguage = new Cell(ENGLISH);

const fetched = new Map<string, Translations>();
takeLanguageFrom({ current: () => pageLanguage.value, translations: (tag) => fetched.get(tag) ?? {} });

let wanted = "";

/** Draws the page in a channel's language, or with none in the browser's. If the bot is away, it stays as it is. */
export async function showLanguage(tag = ""): Promise<void> {
  wanted = tag;
  if (tag === pageLanguage.value) return;
  const response = await fetch(`/lines.json?language=${tag}`).catch(() => undefined);
  if (!response?.ok) return;
  const { language, lines } = (await response.json()) as PageLines;
  fetched.set(language, lines);
  if (wanted !== tag) return;
  document.documentElement.lang = language;
  pageLanguage.set(language);
}
