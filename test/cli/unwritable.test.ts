import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { execa } from "execa";
import { describe, test } from "vitest";
import { startBot } from "../../src/app/bot.ts";
import { Environment } from "../../src/base/environment.ts";
import { skipPostgres, startPostgres } from "../fakes/postgres.ts";
import { BIN, folderFor, optionsIn, watch, WITHOUT_ROOTS_RIGHTS } from "./command.ts";

const SETTINGS = { PARTY_MODEL: "offline", PARTY_WEB_PORT: "0", PARTY_OPS_PORT: "0" };

const [PROGRAM, ...WORDS] = [...WITHOUT_ROOTS_RIGHTS, process.execPath, BIN, "start"];

const healthAt = async (logs: string) =>
  (await fetch(`${/"url":"(http:[^"]+)"/.exec(logs)![1]}/healthz`)).json();

describe.concurrent("a store that can be read and not written", () => {
  test("as a data folder, fails the health check and is refused at the next start", async (context) => {
    const { expect } = context;
    const folder = folderFor(context);
    const chmod = (mode: string, path = "data") => execFileSync("chmod", ["-R", mode, join(folder, path)]);
    context.onTestFinished(() => void chmod("u+w"));
    const start = () => execa(PROGRAM, WORDS, optionsIn(folder, SETTINGS));
    const bot = start();
    context.onTestFinished(() => void bot.kill("SIGKILL"));
    const logged = watch({ stdout: bot.stderr });
    await watch(bot)(/ready/);
    const logs = await logged(/"url":"[^"]+"/);
    expect(await healthAt(logs)).toMatchObject({ ok: true });
    chmod("a-w");
    expect(await healthAt(logs)).toMatchObject({ ok: false, store: false });
    bot.kill("SIGKILL");
    await bot;

    const refusal = {
      exitCode: 1,
      stdout: "",
      stderr: expect.stringMatching(/^The data folder .* cannot be written to.*$/),
    };
    expect(await start()).toMatchObject(refusal);
    chmod("u+w");
    chmod("a-w", "data/partyline.db");
    expect(await start()).toMatchObject(refusal);
  });

  test.skipIf(skipPostgres)("on Postgres, does the same", async (context) => {
    const { expect } = context;
    const postgres = await startPostgres();
    context.onTestFinished(() => postgres.close());
    const url = await postgres.newDatabase();
    const environment = new Environment(
      { ...SETTINGS, PARTY_DATA_DIR: "data", PARTY_DATABASE_URL: url },
      folderFor(context),
    );
    let logs = "";
    const bot = await startBot(environment, { logTo: { write: (line) => void (logs += line) } });
    expect(await healthAt(logs)).toMatchObject({ ok: true });
    await postgres.sql(url, "ALTER DATABASE party_1 SET default_transaction_read_only = on");
    await postgres.dropConnections(url);
    await expect.poll(() => healthAt(logs).then(() => logs), { timeout: 20_000 }).toContain("is read-only");
    expect(await healthAt(logs)).toMatchObject({ ok: false, store: false });
    await bot.stop(0);
    await expect(startBot(environment)).rejects.toThrow(/Postgres .* is read-only/);
  });
});
