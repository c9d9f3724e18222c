import fc from "fast-check";
import { expect, test } from "vitest";
import { Library } from "../../../src/cast/library.ts";
import type { Room } from "../../../src/core/log/room.ts";
import { addressOf } from "../../../src/core/room/addressing.ts";

const catalog = await (await Library.open({ paths: [] })).catalog();
const room = {
  setup: { cast: catalog.defaultParty.members },
  people: [
    { id: "1", name: "Sam Okoye" },
    { id: "2", name: "John" },
  ],
  messages: new Map(),
} as unknown as Room;
const called = (text: string, where?: Room, mentions: string[] = []) =>
  addressOf({ text, mentions }, catalog, where).personas.map(({ name }) => name);

const name = fc.constantFrom(...catalog.personas.map((persona) => persona.name));
const filler = fc.lorem({ maxCount: 5 });

test("@Name calls that persona, in any case and anywhere in a sentence", () => {
  fc.assert(
    fc.property(
      name,
      filler,
      fc.constantFrom(" ", ", ", "? ", ": ", "\n", "'s "),
      filler,
      fc.boolean(),
      (who, before, joint, after, shout) => {
        expect(called(`${before} @${shout ? who.toUpperCase() : who}${joint}${after}`)).toEqual([who]);
      },
    ),
  );
});

test("a name in code, a quote, an address, a link or a package calls nobody, and nor does a bare one outside a room", () => {
  const inert = [
    "`@N`",
    "\n```\n@N\n```\n",
    "\n> @N said so\n",
    '"@N"',
    "“@N”",
    "ops@N.example",
    "https://x.example/@N",
    "[@N](https://x.example)",
    "@N/core",
    "@Nx",
    "N",
    "\nN, hello",
  ];
  fc.assert(
    fc.property(name, filler, fc.constantFrom(...inert), (who, words, form) => {
      expect(called(`${words} ${form.replace("N", who)} ${words}`)).toEqual([]);
    }),
  );
});

test("any text at all gives an answer, and a long one no slower than its length", () => {
  const soup = fc.string({
    unit: fc.constantFrom(
      "@",
      "Mary",
      "Party",
      "`",
      '"',
      ">",
      "\n",
      " ",
      ",",
      "[",
      "](",
      "李",
      "\0",
      "\ud83d",
      "```",
    ),
  });
  fc.assert(
    fc.property(soup, (text) => addressOf({ text, mentions: [] }, catalog, room).text.length <= text.length),
  );
  for (const unit of ["@", " @a", "`", "[", "“", " ", "\n", ",", "``x", "[a]("])
    expect(called(`${unit.repeat(30_000)}`, room)).toEqual([]);
});

test("a real mention, or a leading name that a person shares, means the person", () => {
  expect(called("@John look", room, ["John"])).toEqual([]);
  expect(called("John, look", room)).toEqual([]);
  expect(called("@John look", room)).toEqual(["John"]);
  expect(called("Mary, look", room)).toEqual(["Mary"]);
  expect(called("Mary had a point", room)).toEqual([]);
  for (const text of ["Mary?", "Hey Mary, look", "what do you think, Mary?", "@Mary", "Mary, Sally is wrong"])
    expect(called(text, room), text).toEqual(["Mary"]);
  expect(called("Mary, Sally: fight it out", room)).toEqual(["Mary", "Sally"]);
});

test.each([
  ["what about cost?", "room"],
  ["everyone hates the export page", "room"],
  ["Everyone: one risk each", "everyone"],
  ["@Party and the cost?", "group"],
  ["Sam, lunch?", "person"],
  ["I agree, Sam", "person"],
  ["@Sam lunch?", "person"],
  ["@here lunch?", "person"],
  ["👍", "nobody"],
  [":+1: 🎉", "nobody"],
  ["+1", "nobody"],
  ["1", "room"],
  ["ok?", "room"],
  ["no", "room"],
  ["@Party 🙏", "nobody"],
  ["@Mary 👍", "nobody"],
  ["the @media query is broken", "room"],
  ["is @Override needed?", "room"],
  ["@Zed hello", "nobody"],
])("%s is for %s", (text, to) => expect(addressOf({ text, mentions: [] }, catalog, room).to).toBe(to));

test("a longer name answers to its own word, and to a plainer spelling", () => {
  const cast = ["Dr. Anouk Ferré", "Søren-B"].map((name) => ({ code: name, name }));
  const village = { ...room, setup: { cast } } as Room;
  expect(["@Anouk hi", "@dr anouk ferre hi", "@Soren-B hi"].flatMap((text) => called(text, village))).toEqual(
    [cast[0].name, cast[0].name, cast[1].name],
  );
});
