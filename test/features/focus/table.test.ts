import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { type ColumnContent, profileTable as profileWith } from "../../../src/features/focus/table/table.ts";
import { countValues, unpackTally } from "../../../src/features/focus/table/tally.ts";
import { sheetAsCsv } from "../../../src/features/focus/table/xlsx.ts";
import { csvOf, customers, PERSONAL } from "./customers.ts";
import { type Cell, rowsXml, workbook } from "./workbook.ts";

/** Unless told otherwise the model sees no people anywhere, so that code's check stands alone. */
const profileTable = (csv: string, contents: Record<string, ColumnContent> = {}, shown: string[] = []) =>
  profileWith(csv, async (headings) => {
    shown.push(...headings);
    return headings.map((heading) => contents[heading] ?? "traits");
  });

/** Each column's values, with how many rows have them. */
async function countsIn(csv: string) {
  const { traits, tally } = (await profileTable(csv)).profile;
  const unpacked = await unpackTally(tally, traits.length);
  return Object.fromEntries(
    traits.map(({ name, values }, trait) => {
      const counts = countValues(unpacked, trait, values.length);
      return [name, Object.fromEntries(values.map((value, index) => [value, counts[index]]))];
    }),
  );
}

const table = (heading: string, cells: Cell[], delimiter = ",") =>
  csvOf([[heading, "Plan"], ...cells.map((cell, row) => [cell, row % 2 ? "Free" : "Team"])], delimiter);

const rows = customers(30);
const clean = csvOf(rows);

test("a table is boiled down to counts, with nobody left in it", async () => {
  expect(await countsIn(clean)).toMatchObject({
    Plan: { free: 15, team: 10, enterprise: 5 },
    Budget: { 0: 15, "1216.25 to 1297.25": 5 },
    Joined: { 2021: 8, 2024: 7 },
  });
  const { profile } = await profileTable(clean);
  expect(profile.personal).toEqual(["Name", "Email", "Phone", "Pain"]);
  expect(JSON.stringify(profile)).not.toMatch(PERSONAL);
});

describe("as people save it, a table gives the same counts", () => {
  const changed = (column: number, change: (cell: Cell) => Cell) =>
    rows.map((row, index) => (index === 0 ? row : row.with(column, change(row[column]))));
  test.each<[string, string]>([
    [
      "semicolons and decimal commas",
      csvOf(
        changed(4, (cell) => Number(cell).toLocaleString("de")),
        ";",
      ),
    ],
    ["tabs", csvOf(rows, "\t")],
    ["a title and a sep line", `sep=;\nCustomers, as exported\n\n${csvOf(rows, ";")}`],
    ["empty rows and mixed line ends", `\r\n${clean.replace("\n", "\r\n,,,,,,\r\n\n")}\n\n`],
    [
      "a repeated header, a total and a footnote",
      `${csvOf([...rows.slice(0, 9), rows[0], ...rows.slice(9)])}\nTotal,,,,7000,,\nSource: CRM`,
    ],
    ["subtotals", csvOf(rows.toSpliced(9, 0, ["", "", "", "Free Total", "9,000", "", ""]))],
    ["currency and thousands", csvOf(changed(4, (cell) => `$${Number(cell).toLocaleString("en")}`))],
    ["days first", csvOf(changed(5, (cell) => String(cell).split("-").reverse().join("/")))],
    ["dates as day numbers", csvOf(changed(5, (cell) => Date.parse(String(cell)) / 864e5 + 25_569))],
    [
      "stray spaces, capitals, wide letters and full stops",
      clean.replace("Free", " FREE ").replace("Team", "Ｔｅａｍ."),
    ],
  ])("%s", async (_, csv) => expect(await countsIn(csv)).toEqual(await countsIn(clean)));

  test("a workbook with a cover sheet", async () => {
    const csv = await sheetAsCsv(workbook([rowsXml([["Read me"]]), rowsXml([["Customers"], [], ...rows])]));
    expect(await countsIn(csv)).toEqual(await countsIn(clean));
  });
});

test("a last customer whose name starts like a total is counted", async () => {
  const { profile } = await profileTable(`${clean}\nTotal Fitness Ltd,,,Team,50,2024-01-01,`);
  expect(profile.rows).toBe(31);
});

test("a workbook's shared texts, dates and formulas are read as they show", async () => {
  const parts = {
    "xl/sharedStrings.xml":
      "<sst><si><r><t>Fish &amp; </t></r><r><t>chips</t></r><rPh><t>reading</t></rPh></si></sst>",
    "xl/styles.xml":
      '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0 &quot;days&quot;"/></numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf numFmtId="164"/><xf numFmtId="14"/></cellXfs></styleSheet>',
  };
  const row =
    '<x:row><x:c t="s"><x:v>0</x:v></x:c><c r="C1" s="1"><v>45292</v></c><c s="0"><f>A1</f><v>0.30000000000000004</v></c></x:row>';
  expect(await sheetAsCsv(workbook([row], { parts }))).toBe('"Fish & chips",,"2024-01-01","0.3"');
});

test("a number that could be read two ways is read by its column, or said to be assumed", async () => {
  expect((await countsIn(table("Spend", ["1.200", "1.200", "3,5", "3,5"]))).Spend).toEqual({
    3.5: 2,
    1200: 2,
  });
  expect((await countsIn(table("Spend", ["$1,200", "$950", "$950"], ";"))).Spend).toEqual({
    950: 2,
    1200: 1,
  });
  const { profile } = await profileTable(table("Spend", ["1,200", "1,200", "950"]));
  expect(profile.assumed).toEqual([{ column: "Spend", written: "1,200", read: "1200" }]);
});

const beside = (heading: string, cells: string[]) =>
  csvOf(rows.map((row, index) => [...row.slice(0, 6), index === 0 ? heading : cells[index % cells.length]]));

test.each<[string, string[]]>([
  ["a few full names", ["Kwame Asante", "Ilse Brandt"]],
  ["names in capitals", ["KWAME ASANTE", "ILSE BRANDT"]],
  ["one full name among first names", ["Kwame", "Kwame", "Ilse", "Ilse", "Odile Marchand"]],
  ["a name in a repeated note", ["Advert", "Advert", "Search", "Told by Kwame"]],
  ["the same in lower case", ["told by kwame", "spoke to ilse about pricing"]],
  ["the same in Chinese", ["和王伟谈过价格问题", "由李娜介绍过来的"]],
  ["the first name of a customer", ["advert", "search", "ask ngozi"]],
  ["names that seldom repeat", Array.from({ length: 24 }, (_, index) => `kwame${"a".repeat(index)}`)],
  ["phone numbers with dots", ["06.12.34.56.78", "06.98.76.54.32"]],
  ["short phone numbers", ["5550104", "5550188", "5550121"]],
])("code leaves out a column of %s, whatever the model says", async (_, cells) => {
  const { profile } = await profileTable(beside("Tier", cells));
  expect(profile.personal).toContain("Tier");
  expect(profile.traits.map(({ name }) => name)).toEqual(["Plan", "Budget", "Joined"]);
});

test("what looks like labels to code is left out on the model's word", async () => {
  const csv = beside("Plan holder", ["王伟", "kwame"]);
  expect(await countsIn(csv)).toHaveProperty("Plan holder");
  const { profile } = await profileTable(csv, { "Plan holder": "names" });
  expect(profile.personal).toContain("Plan holder");
  expect(JSON.stringify(profile)).not.toMatch(/王伟|kwame/);
});

test("a longer text among labels is counted but not shown", async () => {
  const csv = beside("Source", ["Advert", "Search", "told by kwame"]);
  expect((await countsIn(csv)).Source).toEqual({ advert: 10, search: 10, "(other)": 10 });
});

test("a first row that may be a customer's is not shown as headings", async () => {
  const shown: string[] = [];
  const lines = ["Kwame,Odile Marchand,Solo", "Ilse,Ngozi Okonkwo,Free", "Tobiasz,Ngozi Okonkwo,Free"];
  const csv = [...lines, "Ximena,Ilse Brandt,Team", "Hyunwoo,Arden Lindqvist,Team"].join("\n");
  expect((await profileTable(csv, {}, shown)).profile.personal).toEqual(["column A", "column B"]);
  expect(shown).toEqual(["Solo"]);
  await expect(profileTable(csv, { Solo: "not-a-heading" })).rejects.toThrow(/first row holds data/);
});

test("no note of three words or more is kept, in any case and however often it is repeated", async () => {
  const word = fc.constantFrom("spoke", "To", "PRICE", "by", "über");
  const note = fc
    .tuple(
      fc.array(word, { minLength: 2, maxLength: 5 }),
      fc.constantFrom("kwame", "Kwame", "KWAME"),
      fc.nat(5),
    )
    .map(([words, name, at]) => words.toSpliced(at, 0, name).join(" "));
  await fc.assert(
    fc.asyncProperty(fc.array(fc.oneof(note, fc.constant("Advert")), { minLength: 1 }), async (cells) => {
      expect(JSON.stringify((await profileTable(beside("Source", cells))).profile.traits)).not.toMatch(
        /kwame/i,
      );
    }),
    { numRuns: 40 },
  );
});

test.each<[string, RegExp]>([
  [csvOf(rows.slice(1)), /first row holds data/],
  [
    "Ngozi Yamamoto,Free,Asia\nTobiasz Okonkwo,Free,Asia\nXimena Lindqvist,Team,Europe",
    /first row holds data/,
  ],
  [csvOf(rows.slice(0, 2)), /at least two rows/],
  [csvOf(rows.map((row) => row.slice(0, 3))), /No column tells/],
  ['plan,goal\na,b\nc,"d\ne,f', /quote in row 3/],
  ["plan,goal\na,b\na,b\nc,d,e\na,b", /Row 4 has more cells/],
  [`plan\n${"a\n".repeat(200_001)}`, /over 200,000 rows/],
  [`${Array.from({ length: 201 }, (_, index) => `c${index}`).join()}\n`, /over 200 columns/],
])("a table that cannot be used is refused with the cause (%#)", async (csv, cause) => {
  await expect(profileTable(csv)).rejects.toThrow(cause);
});

test.each<[string, Uint8Array, RegExp]>([
  ["is no zip", Buffer.from(clean), /cannot be read as a workbook/],
  ["is cut short", workbook([rowsXml(rows)]).subarray(0, 900), /cannot be read as a workbook/],
  ["says that it is huge", workbook([rowsXml(rows)], { statedSize: 2e9 }), /unpacks to more/],
  ["says that it is smaller than it is", workbook([rowsXml(rows)], { statedSize: 400 }), /cannot be read/],
  ["is one endless cell", workbook([rowsXml([["a".repeat(2e6)]])]), /unpacks to more/],
  [
    "has a cell in the far corner",
    workbook(['<row><c r="XFD1048576"><v>1</v></c></row>']),
    /over 200 columns/,
  ],
])("a workbook that %s is refused", async (_, bytes, cause) => {
  await expect(sheetAsCsv(bytes)).rejects.toThrow(cause);
});

test("every row has exactly one value of a number or a category", async () => {
  const cell = fc.oneof(fc.integer({ min: -50, max: 5_000 }), fc.constantFrom("", "n/a", "ask", 0));
  await fc.assert(
    fc.asyncProperty(fc.array(cell, { minLength: 4, maxLength: 80 }), async (cells) => {
      for (const counts of Object.values(await countsIn(table("Seats", cells))))
        expect(Object.values(counts).reduce((sum, count) => sum + count)).toBe(cells.length);
    }),
    { numRuns: 40 },
  );
});
