import { z } from "zod";
import { Problem } from "../../base/problem.ts";
import { shorten } from "../../base/wording.ts";
import type { Reading } from "../../core/format/format.ts";
import { material } from "../../core/steps/material.ts";
import { prompt } from "./prompts.ts";
import { HOLDINGS, type ReadHeadings } from "./table/table.ts";

const LONGEST_HEADING = 120;

/** Asks a model which columns hold people. It sees the headings and nothing else, not even the talk. */
export const headingReader =
  (answer: Reading["answer"]): ReadHeadings =>
  async (headings) => {
    const column = z.object({ heading: z.string(), holds: z.enum(HOLDINGS) });
    const listed = headings.map((heading, index) => `${index + 1}. ${shorten(heading, LONGEST_HEADING)}`);
    const task = prompt("headings", { headings: material("headings", listed.join("\n")) });
    try {
      const { columns } = await answer(z.object({ columns: z.array(column).length(headings.length) }), {
        role: "record",
        prompt: { rules: prompt("headings-rules"), shared: [], task },
        maxTokens: 2_000 + 60 * headings.length,
      });
      return columns.map(({ holds }) => holds);
    } catch (error) {
      const cause = error instanceof Problem ? error.message : "It did not answer.";
      throw new Problem(
        `The model could not check its headings for people, so none of its values were kept or sent: attach it again. ${cause}`,
      );
    }
  };
