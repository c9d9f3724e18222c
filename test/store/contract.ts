import { afterAll, beforeAll, beforeEach } from "vitest";
import { openStore } from "../../src/store/open.ts";
import type { Store } from "../../src/store/store.ts";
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

  dataContract(() => stores);
  transferContract(() => stores);
  queueContract(location);
}
