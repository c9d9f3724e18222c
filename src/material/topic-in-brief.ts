import { oneLine } from "../base/wording.ts";
import { withFencesApart } from "./diff-in-message.ts";
import { divideDiff, filesOf } from "./diff.ts";
import { t } from "./lines.ts";

const MOST_NAMED = 2;

/** A topic for a title: a pasted diff gives way to the names of its files. */
export function topicInBrief(topic: string): string {
  if (!/@@ -|diff -/.test(topic)) return topic;
  const { sections, outside } = divideDiff(withFencesApart(topic));
  if (sections.length === 0) return topic;
  const headers = sections.map((section) => ({ ...section, hunks: [] }));
  const names = filesOf({ sections: headers, outside: [] }).map(({ path }) => path.replace(/.*\//, ""));
  const files = names.slice(0, MOST_NAMED);
  const more = names.length - files.length;
  const changes =
    more > 0 ? t("changesToMany", { files: files.join(", "), more }) : t("changesTo", { files });
  const own = outside.filter(({ text, described }) => !described && !text.startsWith("```"));
  const words = oneLine(own.map(({ text }) => text).join(" "));
  return words ? `${words} (${changes})` : changes;
}
