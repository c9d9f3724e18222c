import { t } from "./lines.ts";

const ASKS_OR_POINTS =
  /^(?:should|shall|do|does|did|can|could|would|will|is|are|what|why|how|which|who|when|where|whether|on|about|for|to|with|until|the|a|an|our|we|this|last)\b/i;

/** Whether the words after a verb may only go on from it, as in "meeting fatigue is killing us". */
export const mayGoOnFromVerb = (rest: string): boolean =>
  /^\p{Ll}+ [^\d:：]*$/u.test(rest) && !ASKS_OR_POINTS.test(rest);

/** For the opener, where no rule can tell a command from a topic. */
export const topicHint = (verb: string, rest: string): string | undefined =>
  mayGoOnFromVerb(rest) && rest.split(" ", 4).length > 3 ? t("opener.topicHint", { verb }) : undefined;
