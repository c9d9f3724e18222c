import { Problem } from "../../base/problem.ts";
import { BLANK_PARTY } from "../../cast/cast.ts";
import { prompt } from "../../formats/focus/prompts.ts";
import { mayGoOnFromVerb } from "../topic-hint.ts";
import type { VerbRequest, VerbResponse, Verb } from "../verb.ts";

const CUSTOMER_DATA = /\.(?:csv|tsv|xlsx?|ods|txt|md|docx|pdf)$|^stdin$/i;
const OPENER =
  "**Focus group.** Its voices are simulated: AI personas, one for each segment in your data. They are not your customers.";

function run(question: string, { uploads, platform }: VerbRequest): VerbResponse {
  if (uploads.length === 0 && platform.unattended)
    throw new Problem("Give the customers with --file: a CSV, an xlsx or interview notes.");
  const party = { ...BLANK_PARTY, id: "focus", name: "Focus group", scene: prompt("scene"), openCast: true };
  // After a colon, flags are read but names are not.
  return {
    open: { format: "focus", words: `: ${question}`, party: { ...party, mode: "subagent" }, opener: OPENER },
  };
}

/** "focus group or survey?" */
const A_TOPIC = /^(?:or|results|said|was|went|fatigue)\b/i;

export const focusVerbs: Verb[] = [
  {
    names: ["focus"],
    takes: "[QUESTION]",
    about: "ask a focus group made from an attached table or interview notes",
    // "focus on retention or growth?" is a topic, unless the customers come with it.
    fits: (rest, { uploads, room }) =>
      uploads.length > 0
        ? uploads.some(({ name }) => CUSTOMER_DATA.test(name))
        : rest === "" ||
          (room?.status !== "open" && /^(?:would|will|do|does|what|why|how|which)\b/i.test(rest)),
    run,
  },
  {
    names: ["focus group"],
    fits: (rest, { uploads }) => !A_TOPIC.test(rest) && (uploads.length > 0 || !mayGoOnFromVerb(rest)),
    run,
  },
];
