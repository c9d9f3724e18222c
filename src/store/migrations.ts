import { Problem } from "../base/problem.ts";
import type { Database, Query } from "./database.ts";
import { UPGRADES, upgradeRows } from "./upgrades.ts";

export type Migration = (query: Query, dialect: Database["dialect"]) => Promise<void>;

/** The nth step makes format version n. A step that has been released never changes. */
export const MIGRATIONS: Migration[] = [
  async (query, dialect) => {
    // Prefix ranges need keys in byte order, whatever the database's language.
    const key = dialect === "postgres" ? 'TEXT COLLATE "C" NOT NULL' : "TEXT NOT NULL";
    const namespace = dialect === "postgres" ? "TEXT" : "TEXT NOT NULL DEFAULT ''";
    for (const statement of [
      `CREATE TABLE party_values (key ${key}, value TEXT, namespace ${namespace}, expires BIGINT, UNIQUE (key, namespace))`,
      `CREATE TABLE party_items (key ${key}, seq INTEGER NOT NULL, id TEXT, value TEXT NOT NULL, PRIMARY KEY (key, seq))`,
      "CREATE UNIQUE INDEX party_item_ids ON party_items (key, id) WHERE id IS NOT NULL",
      "CREATE INDEX party_list_names ON party_items (key) WHERE seq = 1",
      `CREATE TABLE party_counters (key ${key} PRIMARY KEY, total DOUBLE PRECISION NOT NULL)`,
      `CREATE TABLE party_wakes (key ${key}, id TEXT NOT NULL, due DOUBLE PRECISION NOT NULL, PRIMARY KEY (key, id))`,
      "CREATE INDEX party_wakes_due ON party_wakes (due)",
    ]) {
      await query(statement);
    }
    if (dialect !== "postgres") return;
    await query(
      "CREATE UNIQUE INDEX party_values_key_namespace_idx ON party_values (key, COALESCE(namespace, ''))",
    );
    await query(`CREATE UNLOGGED TABLE party_transient (key ${key} PRIMARY KEY, value TEXT NOT NULL)`);
  },
  ...UPGRADES.map(
    (upgrade): Migration =>
      (query) =>
        upgradeRows(query, upgrade),
  ),
];

export const FORMAT_VERSION = MIGRATIONS.length;

export function refuseNewer(version: number, known = FORMAT_VERSION): void {
  if (version <= known) return;
  throw new Problem(
    `This data is in format ${version} and this release reads up to format ${known}: upgrade Partyline. Nothing was changed.`,
  );
}

/** Brings the data up to date in one transaction, so a step that fails leaves it as it was. */
export async function migrate(database: Database, steps = MIGRATIONS): Promise<void> {
  await database.transaction(["format"], async (query) => {
    await query("CREATE TABLE IF NOT EXISTS party_format (version INTEGER PRIMARY KEY)");
    const [row] = await query<{ version: number | null }>("SELECT MAX(version) AS version FROM party_format");
    let version = row?.version ?? 0;
    refuseNewer(version, steps.length);
    for (const step of steps.slice(version)) {
      await step(query, database.dialect);
      await query("INSERT INTO party_format VALUES (?)", ++version);
    }
  });
}
