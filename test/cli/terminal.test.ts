import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import fc from "fast-check";
import { afterEach, describe, expect, test, type TestContext, vi } from "vitest";
import { Screen } from "../../src/platforms/terminal/screen.ts";
import { startFakeModel } from "../fakes/model/model.ts";
import { folderFor, partyline } from "./command.ts";

const ESCAPES = "\x1b]0;title\x07\x1b[2J\x9b31m\r\u202e";
const CONTROL = /(?![\n\t])[\p{Cc}\u202e]/u;

async function modelFor({ onTestFinished }: TestContext) {
  const model = await startFakeModel();
  onTestFinished(() => model.close());
  return model;
}

describe.concurrent("partyline ask", () => {
  test("reads a pipe and a file, prints JSON alone, and writes the record and keepsake", async (context) => {
    const { expect } = context;
    const model = await modelFor(context);
    const folder = folderFor(context, { "plan.md": "\ufeffMove logins in March.\r\n" });
    const words = ["ask", "with", "Vex,", "Dana:", "JWTs?", "--file", "plan.md", "--json", "--out", "out"];
    const { exitCode, stdout } = await partyline(folder, words, model.env, "Sessions live in Redis.");
    expect(exitCode).toBe(0);
    const { turns, record, usage } = JSON.parse(stdout);
    expect(new Set(turns.map(({ speaker }) => speaker))).toEqual(new Set(["Vex", "Dana"]));
    expect(record.voices).toHaveLength(2);
    expect(usage).toMatchObject({ calls: model.requests.length + model.weighings.length });
    expect(model.requests[0].text).toMatch(/Move logins in March[^]*Sessions live in Redis/);
    const [keepsake, minutes] = readdirSync(join(folder, "out")).map((name) =>
      readFileSync(join(folder, "out", name), "utf8"),
    );
    expect(keepsake).toMatch(/^<!doctype html>[^]*Vex/i);
    expect(minutes).toMatch(/^# /);
  });

  test("no escape from a person, a file's name or a model reaches the terminal", async (context) => {
    const model = await modelFor(context);
    model.script(({ speakers }) => speakers.length > 0 && `Before${ESCAPES}after.`);
    const name = `bad${ESCAPES}.txt`;
    const folder = folderFor(context, { [name]: Buffer.from([0xff, 0xfe, 0]) });
    const { stdout, stderr } = await partyline(
      folder,
      ["ask", `with Vex: why${ESCAPES}?`, "--file", name],
      model.env,
    );
    context.expect(stdout).toMatch(/Vex\nBefore[^]*after\./);
    context.expect(stdout + stderr).not.toMatch(CONTROL);
  });

  test("exits 3 when a finding in a piped diff stands", async (context) => {
    const model = await modelFor(context);
    const quote = "eval(input);";
    const finding = {
      file: "a.js",
      line: 1,
      quote,
      severity: "high",
      claim: "Runs input.",
      fix: "Parse it.",
    };
    model.script(
      ({ fields, task }) =>
        fields.includes("findings") && {
          json: { findings: task.includes("<finding>") ? [] : [finding], rulings: [], say: "No." },
        },
    );
    const diff = `diff --git a/a.js b/a.js\n--- a/a.js\n+++ b/a.js\n@@ -1 +1 @@\n-parse(input);\n+${quote}\n`;
    const { exitCode, stdout } = await partyline(
      folderFor(context),
      ["ask", "code-review-crew", "--fail-on", "high"],
      model.env,
      diff,
    );
    context.expect([exitCode, stdout]).toEqual([3, expect.stringContaining("a.js:1")]);
  });

  test("exits 1 when the model fails, and says why", async (context) => {
    const { env } = await modelFor(context);
    const { exitCode, stdout, stderr } = await partyline(folderFor(context), ["ask", "with Vex: why?"], {
      ...env,
      ANTHROPIC_API_KEY: "wrong",
    });
    context
      .expect([exitCode, stdout + stderr])
      .toEqual([1, expect.stringContaining("check ANTHROPIC_API_KEY")]);
  });

  test.for([
    [["ask"], /^Say what to ask.*partyline ask "/],
    [["ask", "code-reveiw-crew", "why?"], /code-review-crew/],
    [["data", "erase", "--channel", "C1", "--person", "U1"], /cannot be used with/],
  ] as const)("exits 2 on wrong use: %j", async ([words, line], context) => {
    const { exitCode, stdout, stderr } = await partyline(folderFor(context), [...words]);
    context.expect([exitCode, stdout, stderr]).toEqual([2, "", expect.stringMatching(line)]);
  });
});

describe("the screen", () => {
  const [vex, dana] = ["Vex", "Dana"].map((name) => ({ code: name, name, icon: "🔒" }));
  afterEach(() => vi.unstubAllEnvs());

  function screenOn({ isTTY = true, colours = false } = {}) {
    const output = {
      text: "",
      isTTY,
      hasColors: () => colours,
      write: (text: string) => (output.text += text),
    };
    return { output, screen: new Screen(output) };
  }

  test("streams one voice, while a turn that finishes meanwhile waits", () => {
    const { output, screen } = screenOn();
    screen.draft(vex, "Rotate");
    screen.draft(dana, "Ship");
    screen.post(dana, "Ship it.");
    screen.draft(vex, "Rotate the");
    expect(output.text).toBe("🔒 Vex\nRotate the");
    screen.post(vex, "Rotate the keys.");
    expect(output.text).toBe("🔒 Vex\nRotate the keys.\n\n🔒 Dana\nShip it.\n\n");
  });

  test("marks a draft that is taken back, and lets the others through", () => {
    const { output, screen } = screenOn();
    screen.draft(vex, "Hm");
    screen.post(undefined, "**Stopped.**");
    screen.draft(vex, "");
    expect(output.text).toBe("🔒 Vex\nHm [taken back]\n\nStopped.\n\n");
  });

  test("a pipe gets whole turns only", () => {
    const { output, screen } = screenOn({ isTTY: false });
    screen.draft(vex, "Rot");
    screen.post(undefined, "**Crew**");
    screen.post(vex, "Rotate.");
    expect(output.text).toBe("Crew\n\n🔒 Vex\nRotate.\n\n");
  });

  test("each persona keeps a colour of its own", () => {
    vi.stubEnv("NO_COLOR", undefined);
    vi.stubEnv("FORCE_COLOR", "1");
    const { output, screen } = screenOn({ colours: true });
    for (const speaker of [vex, dana, vex]) screen.post(speaker, "Hm.");
    const [first, second, third] = output.text.split("\n\n");
    expect(stripVTControlCharacters(first)).toBe("🔒 Vex\nHm.");
    expect(third).toBe(first);
    expect(second.replace("Dana", "Vex")).not.toBe(first);
  });

  test("however a text is cut into drafts, it is shown once and without control characters", () => {
    const texts = fc.array(fc.constantFrom("a", "é", "\n", " ", ...ESCAPES.split("")));
    fc.assert(
      fc.property(texts, (pieces) => {
        const [streamed, whole] = [screenOn(), screenOn()];
        const speaker = { ...vex, name: `Vex${ESCAPES}` };
        pieces.forEach((_, index) => streamed.screen.draft(speaker, pieces.slice(0, index).join("")));
        for (const { screen } of [streamed, whole]) screen.post(speaker, pieces.join(""));
        expect(streamed.output.text).toBe(whole.output.text);
        expect(whole.output.text).not.toMatch(CONTROL);
      }),
    );
  });
});
