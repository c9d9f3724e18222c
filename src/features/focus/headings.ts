import { z } from "zod";
import { Problem } from "../../base/problem.ts";
import { shorten } from "../../base/wording.ts";
import type { UploadContext } from "../../core/format/format.ts";
import { material } from "../../core/steps/material.ts";
import { t } from "./lines.ts";
import { prompt } from "./prompts.ts";
import { COLUMN_CONTENTS, type ReadHeadings } from "./table/table.ts";

const LONGEST_HEADING = 120;

/** Asks a model which columns hold people. It sees the headings and nothing else, not even the talk. */
export const headingReader =
  (answer: UploadContext["answer"]): ReadHeadings =>
  async (headings) => {
    const column = z.object({ heading: z.string(), holds: z.enum(COLUMN_CONTENTS) });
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
      const cause = error instanceof Problem ? error.message : t("modelSilent");
      throw new Problem(t("headingsUnchecked", { cause }));
    }
  };
