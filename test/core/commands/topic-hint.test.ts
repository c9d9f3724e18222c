import { expect, test } from "vitest";
import { findVerb } from "../../../src/core/commands/grammar.ts";
import { topicHint } from "../../../src/core/commands/topic-hint.ts";
import { catalog } from "../../debate/table.ts";
import { verbs } from "./verbs.ts";

test.each([
  ["time zone handling?", undefined],
  ["time zone Berlin?", "timezone"],
  ["timezone Berln", "timezone"],
  ["retro gaming as a market for us?", undefined],
  ["retro why did the launch slip?", "retro"],
  ["retro incident payments, what happened?", "retro"],
  ["retro sprint 42, what went wrong?", "retro"],
  ["meeting fatigue is killing us, what do we do?", undefined],
  [": meeting notes are too long", undefined],
  ["meeting monolith or services?", "meeting"],
  ["focus group fatigue", undefined],
  ["focus group would you pay?", "focus group"],
])("%s is %s", (text, verb) => {
  expect(findVerb(text, verbs, { catalog, uploads: [], bare: false })?.verb.names[0]).toBe(verb);
});

test("only words that may go on from the verb get the hint about a colon", () => {
  expect(topicHint("meeting", "invites keep getting lost")).toContain("/party : meeting");
  for (const rest of [
    "",
    "should we split billing?",
    "Postgres or SQLite for us?",
    "sprint 42 and the launch",
  ])
    expect(topicHint("meeting", rest)).toBeUndefined();
});
