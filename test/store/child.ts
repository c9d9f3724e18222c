// Another process on the same data, for the tests to kill. It prints what the store has acknowledged.
import { writeSync } from "node:fs";
import { claimDataFolder, openStore } from "../../src/store/open.ts";

const [task, json = ""] = process.argv.slice(2);
const location = JSON.parse(json);
const store = await openStore(location);
const say = (line: unknown) => writeSync(1, `${String(line)}\n`);
const forever = () => new Promise<undefined>(() => {});

if (task === "work") {
  process.stdin.resume().on("end", () => process.exit());
  if (!location.databaseUrl) claimDataFolder(location.dataDir);
  const writeForever = async () => {
    for (;;) {
      await store.values.update<number>("count:crash", (count = 0) => count + 1);
      say(await store.lists.append("log:crash", [{ value: "first" }, { value: "second" }]));
    }
  };
  const hold = () => store.lock("lock:crash", () => writeForever().then(forever));
  await store.queue.start({ crash: hold }, () => true);
  await store.queue.wake("crash:job");
}

if (task === "fill") {
  let saved = 0;
  try {
    for (; ; saved++) await store.lists.append("log:full", [{ value: "x".repeat(20_000) }]);
  } catch (error) {
    say(
      JSON.stringify({ saved, error: String(error), readable: (await store.lists.read("log:full")).length }),
    );
    process.exit();
  }
}
