import assert from "node:assert";
import { expect, test } from "vitest";
import { z } from "zod";
import { createTelemetry } from "../../src/app/telemetry.ts";

function recording(secrets: (string | undefined)[], level?: string) {
  const lines: string[] = [];
  const { log } = createTelemetry({
    level,
    secrets,
    destination: { write: (line) => void lines.push(line) },
  });
  return { log, lines };
}

test("logs one JSON object a line, from the chosen level up", () => {
  const { log, lines } = recording([undefined, "", "a"], "WARN");
  log.info("quiet");
  log.warn({ room: "slack/W/C/T" }, "a\nretry");
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { level: "warn", room: "slack/W/C/T", msg: "a\nretry" },
  ]);
});

test("an unknown level names the setting and the choices", () => {
  expect(() => recording([], "loud")).toThrow(/^PARTY_LOG_LEVEL is "loud": write .*debug.* or silent\.$/);
});

test("a secret is hidden wherever it turns up", () => {
  const secret = "sesame\\/sesame";
  const { log, lines } = recording([secret, "postgres://party:sesame-two@127.0.0.1/party"]);
  log.error(
    { deep: { er: [secret] }, err: new Error(`bad ${secret}`) },
    `?key=${encodeURIComponent(secret)}`,
  );
  log.error("the password sesame-two was refused");
  expect(lines.join("")).not.toContain("sesame");
  expect(JSON.parse(lines[0])).toMatchObject({ deep: { er: ["[hidden]"] }, msg: "?key=[hidden]" });
});

test.each([
  "https://discord.com/api/v10/webhooks/123456/sesame_-A?wait=true",
  "/interactions/123456/sesame/callback",
  "https://hooks.slack.com/commands/T1/2/sesame",
  "wss://wss.slack.com/link/?ticket=sesame&app_id=1",
  "https://user:sesame@example.com/",
])("the secret part of %s is hidden without being listed", (url) => {
  const { log, lines } = recording([]);
  log.warn({ url }, `failed: ${url}`);
  expect(lines[0]).not.toContain("sesame");
  expect(JSON.parse(lines[0]).url).toContain("[hidden]");
});

test.each([
  ["JSON", () => JSON.parse("Ada said no")],
  ["a pattern", () => new RegExp("(Ada".concat(" said"))],
  ["zod", () => z.strictObject({}).parse({ Ada: "said" })],
  ["a row", () => assert.fail("invalid input\n    at Ada said")],
])("an error about %s is logged with its place, and without the words that it quotes", (_, fail) => {
  const { log, lines } = recording([]);
  try {
    fail();
  } catch (error) {
    expect(String(error)).toContain("Ada");
    log.error({ err: error, reason: 'It refused ("a "bad" word from Ada"): run doctor.' }, "step failed");
  }
  expect(lines[0]).not.toContain("Ada");
  expect(JSON.parse(lines[0])).toMatchObject({
    err: { stack: expect.stringContaining("telemetry.test.ts") },
    reason: 'It refused ("…"): run doctor.',
  });
});

test("an error is logged without the request that it carries", () => {
  const { log, lines } = recording([]);
  const failure = Object.assign(new Error("refused"), { requestBody: { content: "what Ada said" } });
  log.error({ err: failure, error: failure }, "post failed");
  expect(lines[0]).not.toContain("Ada");
  expect(JSON.parse(lines[0]).err.message).toBe("refused");
});
