import { expect, onTestFinished, test } from "vitest";
import type { Database } from "../../src/store/database.ts";
import { migrate, MIGRATIONS } from "../../src/store/migrations.ts";
import { openPostgresDatabase } from "../../src/store/postgres/database.ts";
import { openSqliteDatabase } from "../../src/store/sqlite/database.ts";
import type { Store } from "../../src/store/store.ts";
import { skipPostgres, startPostgres } from "../fakes/postgres.ts";
import { fileOf, newFolder, open } from "./support.ts";

const place = { platform: "slack", workspace: "T", channel: "C" };
const opening = { id: "e3", place, setup: { format: "chat", options: {} }, background: [] };
const FORMAT_1 = {
  "obeyed:slack/T/C/1": true,
  "obeyed-elsewhere:slack/T/C/1": 7,
  "opening:slack/T/C/e3": {
    ...opening,
    cue: [
      { type: "obeyed", messageId: "3" },
      { type: "signal", name: "more", value: "a,b" },
    ],
  },
  "owed:slack/T/C/2": { id: "2", place, at: 5 },
};

async function expectUpgraded({ values }: Store) {
  const stored = await Promise.all((await values.keys("")).map(async (key) => [key, await values.get(key)]));
  expect(Object.fromEntries(stored)).toEqual({
    "handled:slack/T/C/1": true,
    "obeyed-elsewhere:slack/T/C/1": 7,
    "opening:slack/T/C/e3": {
      ...opening,
      setup: expect.objectContaining(opening.setup),
      cue: [
        { type: "handled", messageId: "3" },
        { type: "signal", name: "more", value: ["a", "b"] },
      ],
    },
    "unhandled:slack/T/C/2": { id: "2", place, at: 5 },
  });
}

async function fillInFormat1(database: Database) {
  await migrate(database, MIGRATIONS.slice(0, 1));
  for (const [key, value] of Object.entries(FORMAT_1))
    await database.query(
      "INSERT INTO party_values (key, value) VALUES (?, ?)",
      key,
      JSON.stringify({ value }),
    );
  await database.close();
}

test("commands that were done or under way in format 1 are found when its database is opened", async () => {
  const dataDir = newFolder();
  await fillInFormat1(await openSqliteDatabase(dataDir));
  await expectUpgraded(await open({ dataDir }));
});

test.skipIf(skipPostgres)("also on Postgres", async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.close());
  const databaseUrl = await postgres.newDatabase();
  await fillInFormat1(openPostgresDatabase(databaseUrl, () => 0));
  await expectUpgraded(await open({ dataDir: newFolder(), databaseUrl }));
});

test("and when its export is imported", async () => {
  const store = await open();
  const rows = Object.entries(FORMAT_1).map(([key, value]) => ({ type: "value", key, value }));
  const lines = [{ type: "partyline", format: 1 }, ...rows, { type: "end", rows: rows.length }];
  await store.transfer.import(fileOf(lines.map((line) => JSON.stringify(line)).join("\n")));
  await expectUpgraded(store);
});
