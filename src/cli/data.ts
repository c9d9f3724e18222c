import { open, rm } from "node:fs/promises";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { erasureParts } from "../app/stored-kinds.ts";
import { storeSettings } from "../base/common-settings.ts";
import type { Environment } from "../base/environment.ts";
import { EXIT } from "../base/exit.ts";
import { printable } from "../base/invisible.ts";
import { Problem } from "../base/problem.ts";
import { countOf, listOf } from "../base/wording.ts";
import { erasePerson, rowsOfPerson } from "../core/erasure/person.ts";
import { isExcerpt } from "../core/erasure/stored-kind.ts";
import { linesOf, readRows, type Row } from "../store/export-file.ts";
import { openStore } from "../store/open.ts";
import type { Store } from "../store/store.ts";
import { exportLines } from "../store/transfer.ts";

export interface DataOptions {
  channel?: string;
  person?: string;
  out?: string;
  yes?: boolean;
}

export function exportData(environment: Environment, options: DataOptions): Promise<number> {
  const { channel, person, out } = options;
  return withStore(environment, options, async (store) => {
    const all = store.transfer.export(channel && (await findChannel(store, channel)));
    const parts = erasureParts(store);
    const theirs = (id: string): AsyncIterable<Row> =>
      sifted(readRows(all), (row) => rowsOfPerson(parts, row, id), nobody(id));
    const lines = person ? exportLines(theirs(person)) : all;
    if (out === undefined) await pipeline(lines, process.stdout, { end: false });
    else await writeNew(out, lines);
    return EXIT.done;
  });
}

export function importData(environment: Environment, path: string, options: DataOptions): Promise<number> {
  const { channel, person } = options;
  return withStore(environment, options, async (store) => {
    let excerpts = 0;
    const parts = erasureParts(store);
    async function wanted(row: Row): Promise<Row[]> {
      if (!person && channel && !isIn(channel, row.key)) return [];
      const rows = person ? await rowsOfPerson(parts, row, person) : [row];
      excerpts += rows.filter(isExcerpt).length;
      return rows.filter((each) => !isExcerpt(each));
    }
    const rows = readRows(linesOf(path === "-" ? process.stdin : await readFrom(path)));
    const missing = channel
      ? new Problem(`The export holds no channel ${channel}: check the id.`)
      : undefined;
    const lines = Readable.from(exportLines(sifted(rows, wanted, missing)), { objectMode: false });
    console.log(`Imported ${countOf(await store.transfer.import(lines), "row")}.`);
    if (excerpts > 0)
      console.log(
        `Left out ${countOf(excerpts, "excerpt")} from rooms, memory and records: those come back only with their whole channel.`,
      );
    return EXIT.done;
  });
}

export function eraseData(environment: Environment, options: DataOptions): Promise<number> {
  const { channel, person, yes } = options;
  return withStore(environment, options, async (store) => {
    const path = channel && (await findChannel(store, channel));
    const { dataDir, databaseUrl } = storeSettings(environment);
    const whole = path ? `the channel ${path}` : "everything";
    const where = databaseUrl ? "the Postgres database" : dataDir;
    const what = printable(`${person ? `the person ${person}` : whole} from ${where}`);
    if (!yes && !process.stdin.isTTY) {
      console.error(`This would erase ${what} for good. With no terminal to ask in, add --yes.`);
      return EXIT.wrongUse;
    }
    const { agrees } = await import("./setup-dialogue.ts");
    if (!yes && !(await agrees(`Erase ${what} for good?`).catch(() => false))) {
      console.log("Nothing was erased.");
      return EXIT.failed;
    }
    if (!person) await store.transfer.erase(path).then(() => store.scrub({ rewrite: true }));
    else if (!(await erasePerson(erasureParts(store), person))) throw nobody(person);
    console.log(`Erased ${what}.`);
    return EXIT.done;
  });
}

async function withStore(
  environment: Environment,
  { channel, person }: DataOptions,
  work: (store: Store) => Promise<number>,
): Promise<number> {
  // An unset shell variable must not turn one channel into everything.
  if (channel === "" || person === "") {
    console.error(`--${channel === "" ? "channel" : "person"} is empty: give it an id.`);
    return EXIT.wrongUse;
  }
  const store = await openStore(storeSettings(environment));
  return work(store).finally(() => store.close());
}

const nobody = (id: string): Problem =>
  new Problem(
    `Nothing is stored for the person ${id}: give the platform's user id, such as U0789, not a name.`,
  );

/** The platform, workspace and channel in a key. */
const channelOf = (key: string): string[] =>
  key
    .slice(key.indexOf(":") + 1)
    .split("/")
    .slice(0, 3);

function isIn(channel: string, key: string): boolean {
  const parts = channelOf(key);
  return parts.length === 3 && [parts[2], parts.join("/")].includes(channel);
}

async function findChannel({ values, lists }: Store, channel: string): Promise<string> {
  const keys = [...(await values.keys("")), ...(await lists.names(""))].filter((key) => isIn(channel, key));
  const paths = [...new Set(keys.map((key) => channelOf(key).join("/")))];
  if (paths.length > 1)
    throw new Problem(`Several channels have that id: write ${listOf(paths, "disjunction")}.`);
  if (paths[0] === undefined)
    throw new Problem(
      `Nothing is stored for the channel ${channel}: give its id, such as C0456, not its name.`,
    );
  return paths[0];
}

async function* sifted(
  rows: AsyncIterable<Row>,
  keep: (row: Row) => Row[] | Promise<Row[]>,
  ifNone?: Problem,
): AsyncGenerator<Row> {
  let found = false;
  for await (const row of rows) {
    const kept = await keep(row);
    found ||= kept.length > 0;
    yield* kept;
  }
  if (!found && ifNone) throw ifNone;
}

async function readFrom(path: string): Promise<Readable> {
  const file = await open(path).catch(() => undefined);
  if (file && !(await file.stat()).isDirectory()) return file.createReadStream();
  await file?.close();
  throw new Problem(`${path} cannot be read: give the file that \`partyline data export\` wrote.`);
}

async function writeNew(path: string, lines: AsyncIterable<string>): Promise<void> {
  const unwritable = ({ code }: NodeJS.ErrnoException): Problem =>
    new Problem(
      `${path} ${code === "EEXIST" ? "exists" : `cannot be written (${code})`}: give --out another file.`,
    );
  const file = await open(path, "wx", 0o600).catch((error: Error) => Promise.reject(unwritable(error)));
  await pipeline(lines, file.createWriteStream()).catch(async (error: NodeJS.ErrnoException) => {
    await rm(path, { force: true });
    throw error.syscall ? unwritable(error) : error;
  });
}
