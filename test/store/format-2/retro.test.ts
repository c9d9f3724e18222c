import { expect, test } from "vitest";
import { toFormat2 } from "../../../src/store/format-2/index.ts";

const signal = (name: string, value: unknown) => ({ type: "signal", name, value });

test("a retro's deadline, votes and action items come out of their strings", () => {
  const typed = { text: "Fix it", owner: { id: "U", name: "Lee" }, due: "2027-01-08" };
  const taken = { ...typed, proposal: 1 };
  const options = { template: "incident", deadline: "1800", until: "Friday" };
  const log = [
    { type: "changed", setup: { format: "retro", options } },
    signal("deadline", "1900"),
    signal("vote", "2"),
    signal("unvote", "2"),
    signal("action", JSON.stringify(typed)),
    signal("action", JSON.stringify(taken)),
  ];
  expect(log.map(toFormat2("room:slack/W/C/T")!)).toEqual([
    {
      type: "changed",
      setup: {
        format: "retro",
        options: { template: "incident" },
        given: { deadline: { at: 1800, shown: "Friday" } },
      },
    },
    signal("deadline", 1900),
    signal("vote", 2),
    signal("unvote", 2),
    signal("action", typed),
    { ...signal("action", taken), fromModel: true },
  ]);
});

test("a retro's welcome is nobody's view, and its words to the host stay notes", () => {
  const log = [
    { type: "changed", setup: { format: "retro" } },
    { type: "result", key: "retro/writing" },
    { type: "said", text: "Welcome" },
    { type: "heard", to: "group" },
    { type: "said", text: "Why?" },
  ];
  expect(log.map(toFormat2("room:slack/W/C/T")!).slice(2)).toEqual([
    { type: "said", text: "Welcome", scripted: true },
    { type: "heard", to: "room" },
    log[4],
  ]);
});

test("a schedule that was opening a room keeps the agreement that it picked", () => {
  const agreement = { quote: "ship it on Friday" };
  expect(toFormat2("schedule:slack/W/C/1")!({ id: 1, picked: { meeting: "1/900", agreement } })).toEqual({
    id: 1,
    picked: { occurrence: "1/900", agreement },
  });
});

test("a retro that a crash left half opened keeps its deadline", () => {
  const setup = { format: "retro", options: { deadline: "1800", until: "Friday" } };
  expect(toFormat2("opening:slack/W/C/1")!({ id: "1", setup, cue: [] })).toEqual({
    id: "1",
    setup: { format: "retro", options: {}, given: { deadline: { at: 1800, shown: "Friday" } } },
    cue: [],
  });
});
