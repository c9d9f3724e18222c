import { readFileSync } from "node:fs";
import { ENGLISH, language } from "../base/catalogue.ts";

const byLanguage = new Map([[ENGLISH, new Map<string, string>()]]);

function read(tag: string): Map<string, string> {
  const file = readFileSync(new URL(`../../parties/lines.${tag}.json`, import.meta.url), "utf8");
  return new Map(Object.entries((JSON.parse(file) as { lines: Record<string, string> }).lines));
}

/** A built-in title, menu item or description as people are shown it. Prompts keep the English, and others' cards their own words. */
export function shownWords(english: string): string {
  const words = byLanguage.get(language()) ?? read(language());
  byLanguage.set(language(), words);
  return words.get(english) ?? english;
}

/** Of a scene, people are shown only the first sentence. */
export const shownScene = (scene: string): string => scene.replace(/^[^.]+\./, shownWords);
