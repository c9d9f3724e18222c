import fc from "fast-check";
import { expect, test } from "vitest";
import { Problem } from "../../../src/base/problem.ts";
import { Library } from "../../../src/cast/library.ts";
import { findVerb } from "../../../src/core/commands/grammar.ts";
import { readInvitation } from "../../../src/core/commands/invitation.ts";
import { verbs } from "./verbs.ts";

const catalog = await (await Library.open({ paths: [] })).catalog();
const verbOf = (text: string, bare = false) =>
  findVerb(text, verbs, { catalog, uploads: [], bare })?.verb.names[0];
const read = (text: string) => {
  const { party, personas, flags, topic } = readInvitation(text, catalog);
  return [party?.id, personas.map(({ name }) => name).join("|"), flags, topic];
};

test.each([
  ["", "help"],
  ["END.", "end"],
  ["ｅｎｄ！", "end"],
  ["end —no-keepsake", "end"],
  ["—list-groups", "list"],
  ["switch to the code review crew", "switch"],
  ["review https://github.com/acme/shop/pull/42", "review"],
  ["bring in the architect", "summon"],
  ["forget 3, 4", "forget"],
  ["stop it", "stop"],
  ["thanks, end the meeting", "end"],
  ["switch team --mode auto", "switch"],
  ["switch to the anti-consensus club --mode session", "switch"],
  ["switch to subagent mode", "mode"],
  ["switch to Postgres?", undefined],
  ["invite flow?", undefined],
  ["mode confusion", undefined],
  ["remember me checkbox: keep it or drop it?", undefined],
  ["end users hate the export page", undefined],
  ["stop retries from piling up?", undefined],
  ["switch to Postgres or stay?", undefined],
  ["list prices are too high", undefined],
  ["memory leaks in the worker", undefined],
  ["who owns billing?", undefined],
  ["forget about scale for now", undefined],
  ["mode of transport matters", undefined],
  ["on call is too heavy", undefined],
  ["settings page is confusing", undefined],
])("%j is the verb %s", (text, verb) => expect(verbOf(text)).toBe(verb));

test("without @Party, only steering words count", () => {
  expect(
    ["stop", "bring in Winston", "switch", "invite Bob", "list", "remember that"].map((text) =>
      verbOf(text, true),
    ),
  ).toEqual(["stop", "summon", undefined, undefined, undefined, undefined]);
});

test.each([
  ["monolith or services?", [undefined, "", {}, "monolith or services?"]],
  ["Code Review Crew: is it safe?", ["code-review-crew", "", {}, "is it safe?"]],
  ["code-review-crew + Winston is it safe?", ["code-review-crew", "Winston", {}, "is it safe?"]],
  ["with Mary, Vex and Dana should we?", [undefined, "Mary|Vex|Dana", {}, "should we?"]],
  ["with Mary, should we?", [undefined, "Mary", {}, "should we?"]],
  ["with Mary --mode auto Vex is wrong", [undefined, "Mary", { mode: "auto" }, "Vex is wrong"]],
  ["with “a tired CFO”，“Ada Lovelace”：buy it?", [undefined, "Tired CFO|Ada Lovelace", {}, "buy it?"]],
  ["with great power comes what?", [undefined, "", {}, "with great power comes what?"]],
  ["—group=team allow git push --force?", ["installed", "", { group: "team" }, "allow git push --force?"]],
  ["the team is tired", ["installed", "", {}, "the team is tired"]],
  ["team morale is low", ["installed", "", {}, "team morale is low"]],
  ["team what next?", ["installed", "", {}, "what next?"]],
  ["Level of detail is too high", [undefined, "", {}, "Level of detail is too high"]],
  ["John left the company today", [undefined, "John", {}, "John left the company today"]],
  ["@Vex and @Dana is this safe?", [undefined, "Vex|Dana", {}, "is this safe?"]],
  ["Mary and Winston: which?", [undefined, "Mary|Winston", {}, "which?"]],
  ["With Postgres, do we need Redis?", [undefined, "", {}, "With Postgres, do we need Redis?"]],
  ["+1 week: acceptable?", [undefined, "", {}, "+1 week: acceptable?"]],
  ["should it have a --model flag?", [undefined, "", {}, "should it have a --model flag?"]],
  ["teams are slow", [undefined, "", {}, "teams are slow"]],
  [": code-reviews take too long", [undefined, "", {}, "code-reviews take too long"]],
  ["why `--mode fast`?\n  --mode x", [undefined, "", {}, "why `--mode fast`?\n  --mode x"]],
])("%j", (text, expected) => expect(read(text)).toEqual(expected));

test.each([
  ["code-review is it safe?", "Did you mean `code-review-crew`"],
  ["security-crew", "There are"],
  ["with Mary, Winstn: go", "Did you mean Winston"],
  ["team + nobody go", "No persona is called"],
  ["--mode fast go", "--mode takes session"],
  ["--moed auto go", "no flag --moed"],
  [`with ${'"x y", '.repeat(51)}`, "at most 50"],
])("%j is refused", (text, cause) => expect(() => read(text)).toThrow(cause));

test("a party's name ignores case, accents and separators, and the topic is kept as typed", () => {
  const spelled = (id: string) =>
    fc.tuple(fc.constantFrom("-", "_", " ", "–"), fc.boolean(), fc.boolean()).map(([gap, upper, accent]) => {
      const text = id.replaceAll("-", gap).replace("e", accent ? "é" : "e");
      return [id, upper ? text.toUpperCase() : text];
    });
  fc.assert(
    fc.property(
      fc.constantFrom("code-review-crew", "anti-consensus-club").chain(spelled),
      fc.lorem(),
      ([id, typed], words) => {
        expect(read(`${typed} “${words}”？`)).toEqual([id, "", {}, `“${words}”？`]);
      },
    ),
  );
});

test("any text is a verb, an invitation or a problem that can be shown", () => {
  const unit = fc.constantFrom(
    ...verbs.flatMap(({ names }) => names),
    "with",
    "Mary",
    "team",
    "--mode",
    "--party",
    "--",
    "—",
    '"',
    ",",
    "+",
    ":",
    "=",
    " ",
    " ",
    "\n",
    "constructor",
    "__proto__",
    "\ud83d",
  );
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 10 }), (text) => {
      try {
        if (verbOf(text) === undefined)
          expect(readInvitation(text, catalog).topic.length).toBeLessThanOrEqual(text.length);
      } catch (error) {
        expect(error).toBeInstanceOf(Problem);
      }
    }),
    { numRuns: 2000 },
  );
  for (const piece of [" ", '"', ",", " --mode auto", "a-"])
    expect(() => [
      verbOf(`summon ${piece.repeat(20_000)}x`),
      read(`x ${piece.repeat(20_000)} x`),
    ]).not.toThrow();
});

test("a number outside a flag's range is refused, not clamped", () => {
  const flags = { rounds: { from: 1, to: 10 } };
  expect(readInvitation("--rounds 10 go", catalog, flags).flags).toEqual({ rounds: "10" });
  for (const value of ["0", "11", "2.5"])
    expect(() => readInvitation(`--rounds ${value} go`, catalog, flags)).toThrow("from 1 to 10");
});
