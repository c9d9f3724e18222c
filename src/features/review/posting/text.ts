import { fenceFor } from "../../../base/code-span.ts";
import { markdownText } from "../../../record/escape.ts";

/** An escape or a code span, which stay; or what GitHub would turn into a mention or a reference to an issue. */
const REFERENCE = /\\[^#]|`[^`]*`|(@|#(?=\d)|\bGH-(?=\d))/gi;

/** One line that GitHub shows as it is, with no link, image or HTML, and that notifies nobody. */
export const gitHubText = (text: string): string =>
  markdownText(text).replace(REFERENCE, (found, reference?: string) =>
    reference ? `${found}\u200b` : found,
  );

export function suggestionOf(code: string): string {
  const fence = fenceFor(code);
  return `${fence}suggestion\n${code.replace(/\n$/, "")}\n${fence}`;
}
