import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";

const run = promisify(execFile);
const DEBIAN = "/usr/lib/postgresql";
const programs = (existsSync(DEBIAN) ? readdirSync(DEBIAN) : [])
  .map((version) => join(DEBIAN, version, "bin"))
  .findLast((folder) => existsSync(join(folder, "initdb")));

/** For `describe.skipIf`. With REQUIRE_ALL_TESTS=1 nothing is skipped, and `startPostgres` fails instead. */
export const skipPostgres = !programs && process.env.REQUIRE_ALL_TESTS !== "1";
if (skipPostgres) console.warn("Skipping the Postgres tests: install the postgresql package to run them.");

export type TestPostgres = Awaited<ReturnType<typeof startPostgres>>;

/** A real server of our own, on loopback and in a temporary folder. `tuning` holds settings such as `fsync=on`. */
export async function startPostgres(tuning: string[] = []) {
  if (!programs) throw new Error(`REQUIRE_ALL_TESTS is set, but PostgreSQL is not installed in ${DEBIAN}.`);
  const folder = mkdtempSync(join(tmpdir(), "partyline-postgres-"));
  const owner = await serverOwner();
  if (owner) chownSync(folder, owner.uid, owner.gid);
  const options = { ...owner, cwd: folder };
  await run(
    join(programs, "initdb"),
    ["-D.", "-Uparty", "-Atrust", "-EUTF8", "--no-locale", "--no-sync"],
    options,
  );

  const port = await freePort();
  const settings = [
    "listen_addresses=127.0.0.1",
    "unix_socket_directories=",
    "fsync=off",
    "max_connections=200",
    ...tuning,
  ];
  const server = spawn(
    join(programs, "postgres"),
    ["-D.", `-p${port}`, ...settings.map((each) => `--${each}`)],
    {
      ...options,
      stdio: ["ignore", "ignore", "pipe"],
    },
  );
  const exited = once(server, "exit");
  const kill = () => server.kill("SIGQUIT");
  process.once("exit", kill);
  await new Promise<void>((resolve, reject) => {
    let log = "";
    server.stderr.on("data", (text) => {
      log = (log + text).slice(-2000);
      if (log.includes("ready to accept connections")) resolve();
    });
    void exited.then(() => reject(new Error(`PostgreSQL did not start: ${log}`)));
  });

  const urlOf = (database: string) => `postgres://party@127.0.0.1:${port}/${database}`;
  async function sql(url: string, statement: string) {
    const client = new pg.Client(url);
    await client.connect();
    return (await client.query(statement).finally(() => client.end())).rows;
  }
  let databases = 0;

  return {
    sql,
    /** The address of a new, empty database. */
    async newDatabase() {
      const name = `party_${++databases}`;
      await sql(urlOf("postgres"), `CREATE DATABASE ${name}`);
      return urlOf(name);
    },
    /** Cuts every connection to one database, as a restart or a failover does. */
    async dropConnections(url: string) {
      await sql(
        url,
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()",
      );
    },
    async close() {
      process.off("exit", kill);
      kill();
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** PostgreSQL refuses to run as root. */
async function serverOwner() {
  if (process.getuid?.() !== 0) return undefined;
  const id = async (flag: string) => Number((await run("id", [flag, "postgres"])).stdout);
  return { uid: await id("-u"), gid: await id("-g") };
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
