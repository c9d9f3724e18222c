import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { offlineModels } from "../../src/models/offline.ts";
import { callerIn, callOf } from "./set-up.ts";

const persona = (name: string, probes?: string[]) => ({
  code: name,
  name,
  icon: "",
  title: "CFO",
  persona: "",
  probes,
});
const vex = persona("Vex", [
  "Who can read the logs?",
  "What if the token is stolen?",
  "Where is the password hashed?",
]);

const ask = (speakers, text: string, said: string[] = []) =>
  offlineModels.write(
    callOf(
      said.map((turn) => ({ kind: "text", text: turn })),
      { cue: { speakers, text } },
    ),
    callerIn(),
  );

test("a persona puts the questions that fit, each under the line that prompted it", async () => {
  expect(await ask([vex], "We ship on Friday. Tokens last a year.\nPasswords stay as they are.")).toBe(
    "> Tokens last a year.\n\nWhat if the token is stolen?\n\n> Passwords stay as they are.\n\nWhere is the password hashed?",
  );
});

test("in a diff it quotes an added line, with its place", async () => {
  const diff =
    "look at this\n--- a/auth.ts\n+++ b/auth.ts\n@@ -1,2 +1,2 @@\n start();\n-checkPassword();\n+saveToken(`a`);\n";
  expect(await ask([vex], diff)).toBe(
    "> `` saveToken(`a`); `` (`auth.ts:2`)\n\nWhat if the token is stolen?",
  );
});

test("personas without probes ask different things, in paragraphs under their names", async () => {
  const reply = await ask([persona("Ada"), persona("Bo"), persona("Cy")], "Move to Lisbon");
  expect(reply.match(/^\w+:/gm)).toEqual(["Ada:", "Bo:", "Cy:"]);
  expect(new Set(reply.match(/^.*\?$/gm)).size).toBe(3);
});

test("whatever the text, it asks each question once and then passes", async () => {
  const texts = fc.array(
    fc.oneof(
      fc.string({ unit: "grapheme" }),
      fc.constantFrom("token", "@@ -1 +1 @@", "+logs", "--- a", "\\ No newline at end of file"),
    ),
  );
  await fc.assert(
    fc.asyncProperty(texts, async (lines) => {
      const said: string[] = [];
      for (const _ of [1, 2, 3, 4]) said.push(await ask([vex], lines.join("\n"), said));
      expect(said.at(-1)).toBe("PASS");
      expect(
        said
          .join("\n")
          .match(/^[^>P\n].*/gm)
          .sort(),
      ).toEqual(vex.probes.toSorted());
    }),
  );
});

test("it gives no verdict, and says how to connect a model", async () => {
  await expect(offlineModels.answer(z.object({}), callOf(), callerIn())).rejects.toThrow("partyline setup");
  await expect(offlineModels.write(callOf(), callerIn())).rejects.toThrow("partyline setup");
});

test("it never quotes a whole message back, nor a line twice or one that prompted nothing", async () => {
  const topic = "Should a token last a year?";
  const cue = { speakers: [vex], text: `go on\n${topic}`, messages: [topic, "go on"] };
  expect(await offlineModels.write(callOf([], { cue }), callerIn())).toBe("What if the token is stolen?");

  const pair = [vex, persona("Bo", ["Who issues a token?"]), persona("Cy", ["Why now?"])];
  expect((await ask(pair, "We ship on Friday. Tokens last a year.")).match(/> .*/g)).toEqual([
    "> Tokens last a year.",
  ]);
});
