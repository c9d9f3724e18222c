import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { countValues, unpackTally } from "../../src/material/table-tally.ts";
import { sheetAsCsv } from "../../src/material/table-xlsx.ts";
import { profileTable } from "../../src/material/table.ts";
import { csvOf, customers, PERSONAL } from "./customers.ts";
import { type Cell, rowsXml, workbook } from "./workbook.ts";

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
    Pain: { pricing: 10, slow: 10 },
  });
  const { profile } = await profileTable(clean);
  expect(profile.personal).toEqual(["Name", "Email", "Phone"]);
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
  const { profile } = await profileTable(table("Spend", ["1,200", "1,200", "950"]));
  expect(profile.assumed).toEqual(["Spend: 1,200 is read as 1200"]);
});

test("names are found under any heading, and inside other columns", async () => {
  const names = rows.slice(1).map(([name]) => name);
  for (const heading of ["Wer", "contactName", "Handled by"])
    expect((await profileTable(table(heading, [...names, ...names]))).profile.personal).toEqual([heading]);
  const referred = rows.map((row, index) => [
    ...row,
    index === 0 ? "Source" : index % 2 ? "Advert" : `Told by ${names[0]}`,
  ]);
  expect((await countsIn(csvOf(referred))).Source).toEqual({ advert: 15, "(other)": 15 });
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
