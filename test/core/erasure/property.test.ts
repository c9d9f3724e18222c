import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { ErasedWords, STRUCK } from "../../../src/base/erased-words.ts";
import { wordsOf } from "../../../src/base/wording.ts";
import { createWorld, sighting } from "../../scenarios/world.ts";
import { scriptParrot } from "./parrot.ts";

const OPENINGS = {
  remark: "@Mary about",
  decision: "We decide on",
  action: "I will mend",
  fact: "@Party remember the",
  "typed decision": "@Party decide we keep",
  "read decision": "Fine, we go with",
  "typed action": "@Party action Lee: sort out",
};
const textOf = (kind: Kind, word: string, tail: string) =>
  `${OPENINGS[kind]} ${word} ${tail}${kind === "read decision" ? ", and I own the rest" : ""}`;
const typeOf = (kind: string) => kind.split(" ").at(-1);
type Kind = keyof typeof OPENINGS;

const move = fc.oneof(
  { weight: 4, arbitrary: fc.record({ say: fc.constantFrom(...(Object.keys(OPENINGS) as Kind[])) }) },
  {
    weight: 4,
    arbitrary: fc.record({ change: fc.constantFrom("edit", "typo", "delete", "forget"), which: fc.nat() }),
  },
  { weight: 3, arbitrary: fc.record({ room: fc.constantFrom("end", "end", "reopen", "another") }) },
);

test(
  "whatever is said, edited, deleted, forgotten, ended and reopened: erased words are gone, and commitments stay",
  { timeout: 120_000 },
  async () => {
    const world = await createWorld(["web"]);
    onTestFinished(() => world.close());
    scriptParrot(world.model);
    let count = 0;
    const newWord = () =>
      `zq${String(++count + 100)
        .split("")
        .map((digit) => "abcdefghij"[Number(digit)].repeat(3))
        .join("")}`;

    const play = async (moves: (typeof move extends fc.Arbitrary<infer T> ? T : never)[]) => {
      const room = await world.open("--party installed --mode session what next?");
      const spot = { channel: room.channel };
      const { place, opened } = (await world.roomAt(room))!;
      const { memory, records } = world.services();
      const standing: { id: string; kind: Kind; word: string; tail: string; forgotten?: boolean }[] = [];
      /** Each erased word, with the number of requests that had been made by then. */
      const erased = new Map<string, number>();
      const isOpen = async () => (await world.roomAt(room))!.status === "open";
      const reopen = async () => (await isOpen()) || world.say(room, "Lee", "@Mary go on");
      const end = async () => (await isOpen()) && world.say(room, "Sam", "@Party end");

      for (const next of moves) {
        if ("say" in next) {
          await reopen();
          const word = newWord();
          standing.push({
            id: await world.say(room, "Sam", textOf(next.say, word, "todday")),
            kind: next.say,
            word,
            tail: "todday",
          });
        } else if ("room" in next) {
          if (next.room === "another") await world.open("--party installed --mode session and here?", spot);
          else await (next.room === "end" ? end() : reopen());
        } else if (standing.length > 0) {
          const said = standing[next.which % standing.length];
          const was = said.word;
          if (next.change === "forget") {
            const entry = (await memory.list(place)).find(
              ({ type, text }) => type === typeOf(said.kind) && text.includes(was),
            );
            if (entry) await world.answer(spot, `${entry.noted ? "undo" : "forget"} ${entry.id}`);
            said.forgotten ||= entry !== undefined;
          } else if (next.change === "delete") {
            await world.chat.remove(said.id);
            standing.splice(standing.indexOf(said), 1);
          } else {
            if (next.change === "edit") said.word = newWord();
            else said.tail = "today";
            await world.chat.edit(said.id, textOf(said.kind, said.word, said.tail));
          }
          if (next.change === "delete" || next.change === "edit")
            erased.set(was, world.model.requests.length);
          await world.settled();
        }
      }
      await end();
      await world.open("--party installed --mode session and now?", spot);

      const stored = await world.stored();
      for (const [word, since] of erased) {
        expect(sighting(stored, word)).toBeUndefined();
        expect(world.model.requests.slice(since).filter(({ text }) => text.includes(word))).toEqual([]);
      }
      const entries = await memory.list(place);
      const { decisions, actions } = (await records.get(place, opened.at))!.data as Record<
        string,
        { text: string }[]
      >;
      for (const { kind, word, forgotten } of standing.filter(({ kind }) => kind !== "remark")) {
        const holding = (list: { text: string }[]) => list.filter(({ text }) => text.includes(word)).length;
        expect(holding(entries.filter(({ type }) => type === typeOf(kind))), `${kind} ${word}`).toBe(
          forgotten ? 0 : 1,
        );
        if (kind !== "fact")
          expect(holding([...decisions, ...actions]), `${kind} ${word}`).toBe(forgotten ? 0 : 1);
      }
    };
    const numRuns = Number(process.env.ERASURE_RUNS ?? 4);
    await fc.assert(fc.asyncProperty(fc.array(move, { minLength: 12, maxLength: 16 }), play), {
      numRuns,
      endOnFailure: true,
    });
    expect(world.faults()).toEqual([]);
  },
);

const word = fc.constantFrom(
  "the",
  "key",
  "is",
  "Hunter2",
  "p@ss-w0rd",
  "clé",
  "we",
  "ship",
  "Friday",
  "密码是蓝鹭",
  "4711",
);
const sentence = fc.array(word, { minLength: 1, maxLength: 9 }).map((words) => words.join(" "));

test("striking leaves a standing text whole, and no word of any length that only the erased text had", () => {
  fc.assert(
    fc.property(sentence, sentence, sentence, (gone, standing, turn) => {
      const words = new ErasedWords();
      words.addHeard(gone);
      words.addStanding(standing);
      expect(words.strike(standing)).toBe(standing);
      const left = words.strike(turn);
      const secrets = gone
        .split(" ")
        .filter((each) => Buffer.byteLength(each) > 3 && !standing.includes(each));
      for (const secret of secrets) expect(left).not.toContain(secret);
      for (const kept of wordsOf(turn).filter((each) => !wordsOf(gone).includes(each)))
        expect(wordsOf(left)).toContain(kept);
      if (left !== turn) expect(left).toContain(STRUCK);
    }),
  );
});
