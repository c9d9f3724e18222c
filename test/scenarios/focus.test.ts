import { expect } from "vitest";
import { csvOf, customers, PERSONAL } from "../features/focus/customers.ts";
import { cutAs } from "../features/focus/script.ts";
import { rowsXml, workbook } from "../features/focus/workbook.ts";
import { scenario } from "./world.ts";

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
