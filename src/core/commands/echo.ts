import { t } from "./lines.ts";

/** A command or a form is seen by nobody else, so the host repeats its words. */
export const echo = (author: { name: string }, words: string): string =>
  t("echo", { name: author.name, words });
