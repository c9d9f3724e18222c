import { Problem } from "../../base/problem.ts";
import { BLANK } from "../../formats/create/revise.ts";
import { prompt } from "../../formats/focus/prompts.ts";
import type { Verb } from "../verb.ts";

const CUSTOMER_DATA = /\.(?:csv|tsv|xlsx?|ods|txt|md|docx|pdf)$|^stdin$/i;

export const focusVerbs: Verb[] = [
  {
    names: ["focus", "focus group"],
    takes: "[QUESTION]",
    about: "ask a focus group made from an attached table or interview notes",
    // "focus on retention or growth?" is a topic, unless the customers come with it.
    fits: (rest, { uploads }) =>
      uploads.some(({ name }) => CUSTOMER_DATA.test(name)) ||
      (uploads.length === 0 && (rest === "" || /^(?:would|will|do|does|what|why|how|which)\b/i.test(rest))),
    run(rest, { uploads, platform }) {
      if (uploads.length === 0 && platform.unattended)
        throw new Problem("Give the customers with --file: a CSV, an xlsx or interview notes.");
      const party = { ...BLANK, id: "focus", name: "Focus group", scene: prompt("scene"), openCast: true };
      const opener =
        "**Focus group.** Its voices are AI personas, simulated from your data: they are not your customers.";
      return {
        open: { format: "focus", words: rest, literal: true, party: { ...party, mode: "subagent" }, opener },
      };
    },
  },
];
