import { setImmediate as letOthersRun } from "node:timers/promises";
import { t } from "./lines.ts";
import { prompt } from "./prompts.ts";
import type { Profile } from "./table/table.ts";
import { countValues, rowsIn, type Tally, unpackTally } from "./table/tally.ts";
import type { Trait } from "./table/traits.ts";

const MOST_LINKS = 12;
const PATTERNS_FOR_LINKS = 1_500;

/** `B3` is the third value of the second trait. */
export const valueId = (trait: number, value: number): string =>
  `${String.fromCharCode(65 + trait)}${value + 1}`;

export const traitName = ({ name }: Trait): string => name.replaceAll("_", " ");

export const traitLabel = (trait: Trait): string =>
  `${traitName(trait)}${trait.kind === "words" ? " mentions" : ""}`;

/** Some of a trait's values in words. Bands of numbers that follow each other read as one. */
export function valueNames({ kind, values }: Trait, chosen: number[]): string[] {
  const isBand = (at: number): boolean =>
    kind === "number" && chosen.includes(at) && !values[at]?.startsWith("(");
  return chosen
    .filter((at) => !(isBand(at) && isBand(at - 1)))
    .map((first) => {
      let last = first;
      while (isBand(last) && isBand(last + 1)) last++;
      const [low = "", high = ""] = [values[first], values[last]];
      const [from = "", to = ""] = [low.split(" to ")[0], high.split(" to ").at(-1)];
      return isBand(first) && from !== to ? t("range", { low: from, high: to }) : low;
    });
}

/** What a model is told of a table. Its size follows the columns, and not the rows. */
export async function profileText({ rows, traits, tally: packed }: Profile): Promise<string> {
  const tally = await unpackTally(packed, traits.length);
  const lines: string[] = [];
  for (const [index, trait] of traits.entries()) {
    const counts = await letOthersRun(countValues(tally, index, trait.values.length));
    const values = trait.values.map((value, at) => `${valueId(index, at)} ${value} (${counts[at]})`);
    lines.push(`${traitLabel(trait)}: ${values.join("; ")}`);
  }
  const links = linksIn(tally, traits).join(", ");
  return prompt("table", { rows, traits: lines.join("\n"), links: links && prompt("links", { links }) });
}

/** Counts alone do not show which values make up one kind of customer. These hints come from a sample. */
function linksIn(tally: Tally, traits: Trait[]): string[] {
  const stride = Math.ceil(tally.length / PATTERNS_FOR_LINKS);
  const sample = tally.filter((_, index) => index % stride === 0);
  const total = rowsIn(sample);
  const overall = traits.map(({ values }, trait) => countValues(sample, trait, values.length));
  const links = traits.flatMap(({ values }, first) =>
    values.flatMap((_, value) => {
      const having = sample.filter(({ pattern }) => (pattern[first] ?? 0) & (1 << value));
      const share = rowsIn(having) / total;
      return overall.flatMap((counts, second) =>
        second <= first
          ? []
          : countValues(having, second, counts.length).map((both, other) => ({
              pair: `${valueId(first, value)}+${valueId(second, other)}`,
              surplus: both - 1.5 * share * (counts[other] ?? 0),
            })),
      );
    }),
  );
  return links
    .filter(({ surplus }) => surplus >= Math.max(1, total / 100))
    .sort((a, b) => b.surplus - a.surplus)
    .slice(0, MOST_LINKS)
    .map(({ pair }) => pair);
}
