import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { openStore } from "../../src/store/open.ts";
import { type Store, StoreFailure } from "../../src/store/store.ts";
import { dataContract } from "./data-contract.ts";
import { queueContract } from "./queue-contract.ts";
import type { Location } from "./support.ts";
import { transferContract } from "./transfer-contract.ts";

/** What SQLite and Postgres must both do. */
export function storeContract(location: () => Location) {
  let stores: [Store, Store];
  beforeAll(async () => {
    stores = await Promise.all([openStore(location()), openStore(location())]);
  });
  beforeEach(() => stores[0].transfer.erase());
  afterAll(() => Promise.all(stores?.map((store) => store.close()) ?? []));

  test("work that outlasts the store is told to try again", async () => {
    const store = await openStore(location());
    await store.close();
    for (const work of [
      () => store.lists.read("room:a"),
      () => store.lists.append("room:a", [{ value: 1 }]),
      () => store.values.get("open:a"),
      () => store.values.set("open:a", 1),
      () => store.lock("a", () => store.lists.read("room:a")),
    ])
      await expect(work(), String(work)).rejects.toThrow(StoreFailure);
  });

  dataContract(() => stores);
  transferContract(() => stores);
  queueContract(location);
}
