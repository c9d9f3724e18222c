import { markdownText } from "../../../record/escape.ts";

/** An escape or a code span, which stay; or what GitHub would turn into a mention or a reference to an issue. */
const REFERENCE = /\\[^#]|`[^`]*`|(@|#(?=\d)|\bGH-(?=\d))/gi;

/** One line that GitHub shows as it is, with no link, image or HTML, and that notifies nobody. */
export const gitHubText = (text: string): string =>
  markdownText(text).replace(REFERENCE, (found, reference?: string) =>
    reference ? `${found}\u200b` : found,
  );

/** Its fence is longer than any in the code, so the code cannot end it. */
export function suggestionOf(code: string): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}suggestion\n${code.replace(/\n$/, "")}\n${fence}`;
}
