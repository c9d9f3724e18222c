import { cutTo } from "../../base/lists.ts";
import { countOf, listOf } from "../../base/wording.ts";
import type { Evidence } from "./evidence.ts";
import { traitName, valueId, valuesText } from "./profile-text.ts";
import type { Profile } from "./table/table.ts";
import { countValues, rowsIn, type Tally, unpackTally } from "./table/tally.ts";

/** Those whom one rule took. */
export interface Share {
  count: number;
  /** The rule in words, where it has any. */
  rule: string;
  /** What they are like, for whoever writes their persona. */
  makeUp: string;
}

/** The customers, as code counts them. A model only writes the rules. */
export interface Crowd {
  kind: "table" | "notes";
  source: string;
  total: number;
  /** All that a rule may list. */
  ids: string[];
  /** Each goes to the first rule that fits, or to none. */
  divide(rules: string[][]): Promise<Share[]>;
  /** What the people should know of how the file was read. */
  remarks: string[];
}

/** The newest table, or with none all the notes. */
export function crowdOf(files: Evidence[]): Crowd {
  const table = files.findLast((file) => "profile" in file);
  if (!table) return notesCrowd(files);
  const others = files.filter((file) => file !== table).map(({ name }) => name);
  const crowd = tableCrowd(table.name, table.profile);
  if (others.length > 0) crowd.remarks.push(`Read as background, but not counted: ${listOf(others)}.`);
  return crowd;
}

function notesCrowd(files: Evidence[]): Crowd {
  const ids = [...new Set(files.flatMap((file) => ("sections" in file ? file.sections : [])))];
  return {
    kind: "notes",
    source: listOf(files.map(({ name }) => name)),
    total: ids.length,
    ids,
    remarks: [
      "The model read the notes with contact details and some names masked. Other names may have been left in.",
    ],
    async divide(rules) {
      return rules.map((rule) => {
        const own = ids.filter((id) => rules.find((other) => other.includes(id)) === rule);
        return { count: own.length, rule: "", makeUp: `Sections ${own.join(", ")}` };
      });
    },
  };
}

const MOST_HEADINGS = 12;
const MOST_TYPICAL = 3;

function tableCrowd(source: string, profile: Profile): Crowd {
  const { rows, traits, personal, unused, assumed, footnotes } = profile;
  const headings = (all: string[]): string => listOf(cutTo(all, MOST_HEADINGS, () => "others"));

  /** For each trait that a rule touches, the values that it accepts. */
  const testsOf = (rule: string[]): { trait: number; bits: number; words: string }[] =>
    traits.flatMap((one, trait) => {
      const listed = [...one.values.keys()].filter((value) => rule.includes(valueId(trait, value)));
      const words = `${traitName(one)} ${one.kind === "words" ? "" : "is "}${valuesText(one, listed)}`;
      return listed.length > 0
        ? { trait, bits: listed.reduce((bits, value) => bits | (1 << value), 0), words }
        : [];
    });

  function makeUp(tally: Tally): string {
    const total = rowsIn(tally);
    const lines = traits.map((one, trait) => {
      const typical = countValues(tally, trait, one.values.length)
        .map((count, value) => ({ count, value: one.values[value] }))
        .filter(({ count }) => count > 0)
        .sort((a, b) => b.count - a.count)
        .slice(0, MOST_TYPICAL);
      return `${traitName(one)}: ${typical.map(({ count, value }) => `${value} ${Math.round((100 * count) / total)}%`).join(", ")}`;
    });
    return [`Rows: ${total} of ${rows}`, ...lines].join("\n");
  }

  return {
    kind: "table",
    source,
    total: rows,
    ids: traits.flatMap(({ values }, trait) => values.map((_, value) => valueId(trait, value))),
    remarks: [
      "The personas are drawn from counts alone, and no row reaches the model: their reasons and stories are invented.",
      personal.length > 0 &&
        `Left out, as they may hold people or free text: ${headings(personal)}. Partyline has not kept their values or sent them to the model.`,
      unused.length > 0 && `Not used to tell rows apart: ${headings(unused)}.`,
      footnotes > 0 && `Left out as totals or notes: ${countOf(footnotes, "row")}.`,
      ...assumed.map(
        (assumption) => `In ${assumption}; if that is wrong, write the numbers without separators.`,
      ),
    ].filter((remark) => remark !== false),
    async divide(rules) {
      const groups = rules.map((rule) => ({ tests: testsOf(rule), tally: [] as Tally }));
      for (const alike of await unpackTally(profile.tally, traits.length)) {
        groups
          .find(({ tests }) => tests.every(({ trait, bits }) => (alike.pattern[trait] ?? 0) & bits))
          ?.tally.push(alike);
      }
      return groups.map(({ tests, tally }) => ({
        count: rowsIn(tally),
        rule: tests.map(({ words }) => words).join("; ") || "everyone else",
        makeUp: makeUp(tally),
      }));
    },
  };
}
