import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { describe, test, type TestContext } from "vitest";
import { startBot } from "../../src/app/bot.ts";
import { Environment } from "../../src/base/environment.ts";
import { Problem } from "../../src/base/problem.ts";
import { holdBack, startFakeModel } from "../fakes/model/model.ts";
import { connectWebRoom } from "../fakes/web.ts";
import { folderFor, partyline, watch } from "./command.ts";

/** Takes requests and never answers. */
async function silentServer({ onTestFinished }: TestContext) {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => (server.closeAllConnections(), void server.close()));
  return { server, port: String((server.address() as AddressInfo).port) };
}

describe.concurrent("partyline start", () => {
  test("runs from a Windows .env, refuses a second start, and lets a turn finish on SIGTERM", async (context) => {
    const { expect } = context;
    const model = await startFakeModel();
    const lines = Object.entries({ PARTY_WEB_PORT: "0", ...model.env }).map((setting) => setting.join("="));
    const folder = folderFor(context, { ".env": `\ufeff${lines.join("\r\n")}\r\n` });
    const bot = partyline(folder, ["start"]);
    const printed = watch(bot);
    await printed(/ready/);
    const address = await printed(/^http:\S+$/m);
    const chat = connectWebRoom(() => address);
    for (const fake of [model, chat]) context.onTestFinished(() => fake.close());
    context.onTestFinished(() => void bot.kill("SIGKILL"));

    const second = await partyline(folder, ["start"]);
    expect([second.exitCode, second.stdout]).toEqual([1, ""]);
    expect(second.stderr).toMatch(/^.*running on .*stop it first.*$/);

    const gate = holdBack();
    model.script(({ speakers }) => speakers.includes("Vex") && { hold: gate, text: "Rotate the keys." });
    await chat.command({ channel: await chat.channel() }, "Sam", "with Vex: JWTs?");
    await model.waitFor(({ speakers }) => speakers.includes("Vex"));
    bot.kill("SIGTERM");
    await printed(/Stopping/);
    bot.kill("SIGINT");
    gate.release();
    expect((await bot).exitCode).toBe(0);
    await expect.poll(() => chat.posts.map(({ text }) => text)).toContain("Rotate the keys.");
  });

  test("stops on SIGTERM while a platform has yet to answer", async (context) => {
    const { server, port } = await silentServer(context);
    const bot = partyline(folderFor(context), ["start"], {
      SLACK_API_URL: `http://127.0.0.1:${port}/api/`,
      SLACK_BOT_TOKEN: "xoxb-1",
      SLACK_APP_TOKEN: "xapp-1",
      PARTY_MODEL: "offline",
    });
    await once(server, "request");
    bot.kill("SIGTERM");
    context.expect(await bot).toMatchObject({ exitCode: 0, stdout: "", stderr: "" });
  });

  test("a mistyped setting is one line with the fix", async (context) => {
    context.expect(await partyline(folderFor(context), ["start"], { PARTY_CAP_MONHT: "5" })).toMatchObject({
      exitCode: 1,
      stderr: "PARTY_CAP_MONHT is not a setting. Did you mean PARTY_CAP_MONTH?",
    });
  });

  // These are printed as the one above is, so they spare themselves a process.
  test("so are a taken port, an unwritable folder, half a pair of tokens and no model", async (context) => {
    const { port } = await silentServer(context);
    const folder = folderFor(context, { file: "" });
    const slack = { SLACK_API_URL: `http://127.0.0.1:${port}/api/`, SLACK_BOT_TOKEN: "xoxb-1" };
    for (const [env, line] of [
      [{ PARTY_WEB_PORT: port }, /^Port \d+ is in use.*PARTY_WEB_PORT.*$/],
      [{ PARTY_WEB_PORT: "0", PARTY_OPS_PORT: port }, /^.*PARTY_OPS_PORT.*$/],
      [{ PARTY_DATA_DIR: join(folder, "file/data") }, /^.*cannot be written to.*PARTY_DATA_DIR.*$/],
      [slack, /^.*SLACK_APP_TOKEN \(xapp-…\) is not set.*$/],
      [{ ...slack, SLACK_APP_TOKEN: "xapp-1" }, /^.*PARTY_MODEL=offline.*$/],
    ] as const) {
      const failure = await startBot(new Environment({ PARTY_DATA_DIR: "data", ...env }, folder)).catch(
        (error) => error,
      );
      context.expect(failure).toBeInstanceOf(Problem);
      context.expect(failure.message).toMatch(line);
    }
  });
});
