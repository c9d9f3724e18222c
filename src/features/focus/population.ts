import { cutTo } from "../../base/lists.ts";
import { listOf } from "../../base/wording.ts";
import type { CustomerFile } from "./customer-files.ts";
import { t } from "./lines.ts";
import { traitLabel, traitName, valueId, valueNames } from "./profile-text.ts";
import type { Group } from "./state.ts";
import type { Profile } from "./table/table.ts";
import { countValues, rowsIn, type Tally, unpackTally } from "./table/tally.ts";

/** The customers that one rule takes. */
interface Segment {
  count: number;
  /** The rule in words, where it has any. */
  rule: string;
  /** What they are like, for whoever writes their persona. */
  description: string;
}

/** The customers, as code counts them. A model only writes the rules. */
export interface Population {
  kind: Group["kind"];
  source: string;
  total: number;
  /** The ids of the values or sections that a rule may list. */
  ids: string[];
  /** Each customer goes to the first rule that fits, or to none. */
  divide(rules: string[][]): Promise<Segment[]>;
  /** What the people should know of how the file was read. */
  remarks: string[];
}

/** The newest table, or with none all the notes. */
export function populationOf(files: CustomerFile[]): Population {
  const table = files.findLast((file) => "profile" in file);
  if (!table) return notesPopulation(files);
  const others = files.filter((file) => file !== table).map(({ name }) => name);
  const population = tablePopulation(table.name, table.profile);
  if (others.length > 0) population.remarks.push(t("notCounted", { names: others }));
  return population;
}

function notesPopulation(files: CustomerFile[]): Population {
  const ids = [...new Set(files.flatMap((file) => ("sections" in file ? file.sections : [])))];
  return {
    kind: "notes",
    source: listOf(files.map(({ name }) => name)),
    total: ids.length,
    ids,
    remarks: [t("notesMasked")],
    async divide(rules) {
      return rules.map((rule) => {
        const own = ids.filter((id) => rules.find((other) => other.includes(id)) === rule);
        return { count: own.length, rule: "", description: `Sections ${own.join(", ")}` };
      });
    },
  };
}

const MOST_HEADINGS = 12;
const MOST_TYPICAL = 3;

function tablePopulation(source: string, profile: Profile): Population {
  const { rows, traits, personal, unused, assumed, footnotes } = profile;
  const headings = (all: string[]): string[] => cutTo(all, MOST_HEADINGS, () => t("otherColumns"));

  /** For each trait that a rule touches, the values that it accepts. */
  const testsOf = (rule: string[]): { trait: number; bits: number; words: string }[] =>
    traits.flatMap((one, trait) => {
      const listed = [...one.values.keys()].filter((value) => rule.includes(valueId(trait, value)));
      const words = t(one.kind === "words" ? "ruleMentions" : "ruleIs", {
        trait: traitName(one),
        values: valueNames(one, listed),
      });
      return listed.length > 0
        ? { trait, bits: listed.reduce((bits, value) => bits | (1 << value), 0), words }
        : [];
    });

  function description(tally: Tally): string {
    const total = rowsIn(tally);
    const lines = traits.map((one, trait) => {
      const typical = countValues(tally, trait, one.values.length)
        .map((count, value) => ({ count, value: one.values[value] }))
        .filter(({ count }) => count > 0)
        .sort((a, b) => b.count - a.count)
        .slice(0, MOST_TYPICAL);
      return `${traitLabel(one)}: ${typical.map(({ count, value }) => `${value} ${Math.round((100 * count) / total)}%`).join(", ")}`;
    });
    return [`Rows: ${total} of ${rows}`, ...lines].join("\n");
  }

  return {
    kind: "table",
    source,
    total: rows,
    ids: traits.flatMap(({ values }, trait) => values.map((_, value) => valueId(trait, value))),
    remarks: [
      t("countsOnly"),
      personal.length > 0 && t("personalColumns", { columns: headings(personal) }),
      unused.length > 0 && t("unusedColumns", { columns: headings(unused) }),
      footnotes > 0 && t("footnotes", { count: footnotes }),
      ...assumed.map((assumption) => t("assumed", assumption)),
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
        rule: tests.map(({ words }) => words).join("; ") || t("everyoneElse"),
        description: description(tally),
      }));
    },
  };
}
