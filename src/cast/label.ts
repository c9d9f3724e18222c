import { printable } from "../base/invisible.ts";
import { linksShown } from "../base/links.ts";
import { shorten } from "../base/wording.ts";

/** In characters. Every opener and list repeats these, so what is longer is cut. */
export const LONGEST = { name: 80, icon: 40, title: 120, greeting: 8_000 };

/** A name as the host may repeat it: one short line, with no control codes and no link behind other words. */
export const asLabel = (text: string, length = LONGEST.name): string =>
  shorten(linksShown(printable(text.replace(/\s/g, " "))), length);

export const asGreeting = (text: string): string =>
  text.length > LONGEST.greeting
    ? `${text.slice(0, LONGEST.greeting).replace(/[\ud800-\udbff]$/, "")}…`
    : text;
