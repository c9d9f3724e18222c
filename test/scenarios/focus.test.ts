import { expect } from "vitest";
import { csvOf, customers, PERSONAL } from "../features/focus/customers.ts";
import { cutAs } from "../features/focus/script.ts";
import { rowsXml, workbook } from "../features/focus/workbook.ts";
import { scenario, speakersOf } from "./world.ts";

scenario("a table becomes a focus group whose answers are set side by side", async (world) => {
  const { model, turnsIn, posted } = world;
  cutAs(world, ["Big Buyers", ["A3"]], ["Nobody", ["A3", "B1"]], ["Free Riders", ["A1"]]);
  const files = [{ name: "customers.csv", bytes: csvOf(customers(60)) }];
  const room = await world.open("focus would you pay for SSO?", { files });

  const { text } = await posted(room, /60 rows in 2 segments/);
  expect(text).toMatch(/Big Buyers\**: 10 rows \(17%\). Plan is enterprise/);
  expect(text).toMatch(/Free Riders\**: 30 rows[^]*Unplaced.* 20 rows/);
  // A customer is called Arden, so no persona is.
  const answers = turnsIn(room);
  expect(answers.map(({ speaker }) => speaker).sort()).toEqual(["Briony", "Caspian"]);
  const asked = model.requests.map((request) => request.text).join();
  for (const answer of answers) expect(asked).not.toContain(answer.text);
  expect(asked).not.toContain("7946");

  await world.say(room, "Lee", "@Briony why?");
  expect(
    turnsIn(room)
      .slice(2)
      .map(({ speaker }) => speaker),
  ).toEqual(["Briony"]);

  await world.say(room, "Sam", "@Party end");
  const record = (await posted(room, ({ file }) => file?.name.endsWith(".md"))).file!.text;
  expect(record).toContain("simulated");
  const row = record.split("\n").find((line) => line.startsWith("| would you pay for SSO?"));
  for (const answer of answers) expect(row).toContain(answer.text);
  expect(model.requests.map((request) => request.text).join()).not.toMatch(PERSONAL);
  expect(world.disk()).not.toMatch(PERSONAL);

  await world.chat.press(await posted(room, /Keep them/), "Keep them", "Sam");
  await posted(room, /the party `?focus-group/);
});

scenario(
  "a focus group waits for a file that it can read, and then for a question",
  async (world) => {
    cutAs(world, ["Everyone", []]);
    const room = await world.open("focus");
    await world.posted(room, /Attach your customers/);
    await world.say(room, "Sam", "", { files: [{ name: "empty.csv", bytes: "plan,goal\n" }] });
    await world.posted(room, /empty.csv is left out. It needs a header row/);
    expect(world.model.requests).toEqual([]);

    await world.say(room, "Sam", "", {
      files: [{ name: "crm.xlsx", bytes: workbook([rowsXml(customers(12))]) }],
    });
    await world.posted(room, /What shall I ask/);
    expect(world.turnsIn(room)).toEqual([]);
    await world.say(room, "Sam", "What would make you leave?");
    expect(world.turnsIn(room)).toHaveLength(1);
    expect(world.model.requests.at(-1)!.text).toContain("make you leave");
  },
  { on: ["slack"] },
);

scenario(
  "every segment answers a question with no question mark, and a newer table is counted",
  async (world) => {
    const { posted, turnsIn } = world;
    cutAs(world, ["Free Riders", ["A1"]], ["Teams", ["A2"]], ["Big Buyers", ["A3"]]);
    const tableOf = (rows: number) => ({ files: [{ name: "customers.csv", bytes: csvOf(customers(rows)) }] });
    const room = await world.open("focus would you pay for SSO?", tableOf(30));
    await world.say(room, "Lee", "tell me what would make you leave");
    expect(turnsIn(room)).toHaveLength(6);

    await world.say(room, "Sam", "And would these pay for it?", tableOf(60));
    await posted(room, /newer file is counted[^]*60 rows in 3 segments/);
    expect(new Set(speakersOf(turnsIn(room))).size).toBe(6);
    expect(turnsIn(room)).toHaveLength(9);

    await world.say(room, "Sam", "", { files: [{ name: "notes.txt", bytes: "A florist wants invoices." }] });
    await world.chat.press(await posted(room, /seen nothing of your notes/), "Yes, send it", "Sam");
    await posted(room, /Read as background, but not counted: notes-/);

    await world.say(room, "Sam", "@Party end");
    const record = (await posted(room, ({ file }) => file?.name.endsWith(".md"))).file!.text;
    expect(record).toMatch(
      /30 rows[^]*\| tell me what would make you leave[^]*60 rows[^]*\| And would these pay/,
    );
    expect(record).not.toContain("no answer");
  },
  { on: ["web"] },
);
