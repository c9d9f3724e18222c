import { expect, test } from "vitest";
import { shuffled } from "../../src/base/digest.ts";
import { anonymised } from "../../src/debate/blind.ts";
import { changesOf, stateOf, verdictOf } from "../../src/debate/verdict.ts";

/** One letter a seat: its option, `?` for none, or `-` if it is absent. */
const round = (letters: string) =>
  new Map(
    letters
      .split("")
      .flatMap((id, seat) => (id === "-" ? [] : [[`seat${seat}`, id === "?" ? null : id] as const])),
  );
const history = (rounds: string) => rounds.split(" ").map(round);

test.each([
  ["AAA", "converged"],
  ["AA-", "converged"],
  ["ABC ABB BBB", "converged"],
  ["AAB", "diverged"],
  ["AA?", "diverged"],
  ["???", "diverged"],
  ["ABC ABB", "diverged"],
  ["AAB ABA", "diverged"],
  ["AAB AAB", "stalled"],
  ["ABC AB-", "stalled"],
  ["A--", "stalled"],
  ["---", "stalled"],
  ["ABC ABB AAB", "out-of-rounds"],
])("after %s a debate is %s", (rounds, state) => {
  expect(stateOf(history(rounds), 3)).toBe(state);
});

test.each([
  ["AA", "consensus"],
  ["AAA", "consensus"],
  ["AAB", "partial"],
  ["AA?", "partial"],
  ["AA-", "partial"],
  ["AB", "deadlock"],
  ["ABC", "deadlock"],
  ["AABB", "deadlock"],
  ["AAB-", "deadlock"],
  ["A", "insufficient"],
  ["A-", "insufficient"],
  ["A??", "insufficient"],
  ["AA?-", "insufficient"],
  ["---", "insufficient"],
])("%s is %s", (letters, verdict) => {
  expect(verdictOf(round(letters), letters.length)).toBe(verdict);
});

test("a reservation turns consensus into partial agreement", () => {
  expect(verdictOf(round("AAA"), 3, true)).toBe("partial");
});

test("changes of position are listed, also across a round that a seat sat out", () => {
  expect(changesOf(history("AB? A-A AAA"))).toEqual([
    { seat: "seat2", round: 2, from: null, to: "A" },
    { seat: "seat1", round: 3, from: "B", to: "A" },
  ]);
});

test("arguments lose their authors' names and their order", () => {
  expect(anonymised("argument", ["As Dan (QA) says, Dana is wrong"], ["Dan (QA)", "Dan"], "seed")).toBe(
    "<argument>\nAs [a colleague] says, Dana is wrong\n</argument>",
  );
  const orders = Array.from({ length: 40 }, (_, seed) => shuffled([1, 2, 3], `${seed}`).join(""));
  expect(new Set(orders).size).toBe(6);
});
