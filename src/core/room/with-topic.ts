import { paragraphs, shorten } from "../../base/wording.ts";
import { topicInBrief } from "../../material/topic-in-brief.ts";
import { t } from "./lines.ts";

/** A slash command is seen by nobody else, so the opener repeats what was asked. */
export const withTopic = (introduction: string, { name }: { name: string }, topic: string): string =>
  paragraphs(t("topicAsked", { name, words: shorten(topicInBrief(topic), 500) }), introduction);
