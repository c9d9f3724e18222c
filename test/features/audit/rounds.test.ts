import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { finalDocument } from "../../../src/features/audit/document.ts";
import { nextRoundAfter } from "../../../src/features/audit/next-round.ts";
import { standingPoints } from "../../../src/features/audit/points.ts";
import { reportOf } from "../../../src/features/audit/report.ts";
import { auditorsOf, rulesOf } from "../../../src/features/audit/rules.ts";
import { FINDING } from "../../fakes/agents/agents.ts";

const CLAIMS = { a: "Nobody owns refunds.", b: "Taxes were forgotten entirely." };
const quiet = { say: "", findings: [], blockers: [], votes: [], via: "model" };
const ANSWERS = {
  ".": {},
  a: { blockers: [CLAIMS.a] },
  b: { blockers: [CLAIMS.b] },
  w: { votes: [{ id: "b1", holds: false, why: "Answered." }] },
  f: { findings: [FINDING] },
  r: { votes: [{ id: "F1", holds: false, why: "The gateway refuses repeats." }] },
  s: {},
};

/**
 * Plays an audit. Each word of the script is a round, with a letter for each seat: an answer from ANSWERS,
 * `-` absent, `x` dropped, `s` switched to headless. Past its end, every seat has nothing to add.
 */
function play(script: string, options = {}, { moves = [] as string[], vetoes = "", turnMs = 1 } = {}) {
  const rounds = script.split(" ");
  const rules = rulesOf(options);
  const cast = Array.from(rounds[0], (_, index) => ({
    code: `${index}`,
    name: `Seat${index}`,
    icon: "",
    title: "",
    persona: "",
  }));
  const auditors = auditorsOf(cast, rules);
  const conditions = {
    auditors,
    rules,
    active: options["steer"] === "active",
    incidents: [],
    steeredAt: 0,
    concludedAt: 0,
    timeOf: () => turnMs,
  } as any;
  const stages = [];
  const unused = [...moves];
  let seq = 0;
  for (;;) {
    const next = nextRoundAfter(stages, conditions);
    if (next.seats.length === 0) {
      const move = unused.shift();
      if (move) {
        conditions[move === "steer" ? "steeredAt" : "concludedAt"] = ++seq;
        continue;
      }
      const vetoed = auditors.map((seat, index) => ({ seat, letter: vetoes[index] }));
      const veto = {
        answers: vetoed
          .filter(({ letter }) => letter !== "-")
          .map(({ seat, letter }) => ({ seat, answer: { veto: letter === "v", say: "No." } })),
        absent: vetoed.filter(({ letter }) => letter === "-").map(({ seat }) => ({ seat, why: "Gone." })),
      };
      const plan = { title: "Payments", brief: [], auditors, rules, warnings: [] };
      const state = {
        plan,
        stages,
        incidents: conditions.incidents,
        stop: next.stop,
        vetoes: [veto],
        finished: !next.waiting,
      };
      return { ...next, stages, report: reportOf(state as any) };
    }
    const stage = { answers: [], absent: [], sawUpTo: seq, endedAt: 0 };
    const round = rounds[rules.format === "pingpong" ? Math.floor(stages.length / 2) : stages.length];
    for (const seat of next.seats) {
      const letter = round?.[Number(seat.code)] ?? ".";
      const kind = { x: "dropped", s: "switched" }[letter];
      if (kind) conditions.incidents.push({ seat: seat.code, kind, text: kind, seq: ++seq });
      if (letter in ANSWERS) stage.answers.push({ seat, answer: { ...quiet, ...ANSWERS[letter] } });
      else stage.absent.push({ seat, why: "Gone." });
    }
    stages.push({ ...stage, endedAt: ++seq });
  }
}

describe("how an audit ends", () => {
  test.each([
    ["nothing is raised", "...", {}, "agreed", 2, "consensus"],
    ["one round is enough", "..", { "min-rounds": "1" }, "agreed", 1, "consensus"],
    ["more rounds are wanted", "..", { "min-rounds": "4" }, "agreed", 4, "consensus"],
    ["a finding is accepted", "f..", {}, "agreed", 2, "consensus"],
    ["a finding is disputed", "f.. .r.", {}, "agreed", 2, "partial"],
    ["a blocker is withdrawn", "a.. w..", {}, "agreed", 2, "consensus"],
    ["others cannot withdraw it", "a.. .ww", {}, "deadlock", 2, "partial"],
    ["a blocker is said again", "a. a.", {}, "deadlock", 2, "deadlock"],
    ["all hold the same blocker", "aaa", {}, "deadlock", 2, "deadlock"],
    ["the blockers change", "a.. .b. w..", {}, "round-cap", 3, "partial"],
    [
      "the last turn raises a blocker",
      ".. .a",
      { rounds: "2", format: "pingpong" },
      "round-cap",
      2,
      "deadlock",
    ],
    ["an absent seat is asked again", "... ..-", {}, "agreed", 3, "partial"],
    ["a seat stays absent", ".- .- .-", {}, "round-cap", 3, "insufficient"],
    ["a dropped seat's blocker is cleared", "..a ..x", {}, "agreed", 2, "partial"],
    ["a seat was switched", "s..", {}, "agreed", 2, "partial"],
    ["one seat is left", ".x", {}, "too-few", 1, "insufficient"],
  ])("%s", (_, script, options, stop, rounds, verdict) => {
    const { report, waiting = false } = play(script, options);
    expect([report.stop, report.rounds.length, report.verdict]).toEqual([stop, rounds, verdict]);
    expect(waiting).toBe(stop === "deadlock");
  });

  test("people move it on, a round at a time", () => {
    expect(play("a. .. w.", {}, { moves: ["steer"] }).report.verdict).toBe("consensus");
    expect(play("a.", {}, { moves: ["steer"] })).toMatchObject({ waiting: true, stages: { length: 3 } });
    expect(play("a.", {}, { moves: ["conclude"] }).report).toMatchObject({
      finished: true,
      stop: "deadlock",
    });
    expect(play("..", { steer: "active" })).toMatchObject({
      waiting: true,
      stop: undefined,
      stages: { length: 1 },
    });
    expect(play("..", { steer: "active" }, { moves: ["conclude"] }).report).toMatchObject({
      stop: "concluded",
      verdict: "partial",
    });
  });

  test("the budget stops it, and a steer grants a new one", () => {
    const options = { "budget-min": "1", "min-rounds": "9" };
    expect(play("..", options, { turnMs: 40_000 })).toMatchObject({ stop: "budget", stages: { length: 2 } });
    expect(play("..", options, { turnMs: 40_000, moves: ["steer"] }).stages).toHaveLength(4);
  });

  test("no run with a standing dissent or a lost seat reads as consensus", () => {
    const letter = fc.constantFrom(..."..............abwwfr-xs".split(""));
    const runs = fc.integer({ min: 2, max: 4 }).chain((seats) =>
      fc.record({
        rounds: fc.array(fc.string({ unit: letter, minLength: seats, maxLength: seats }), {
          minLength: 1,
          maxLength: 4,
        }),
        vetoes: fc.string({ unit: fc.constantFrom(..."......v-".split("")), maxLength: seats }),
        moves: fc.array(fc.constantFrom("steer", "conclude"), { maxLength: 2 }),
        format: fc.constantFrom("panel", seats === 2 ? "pingpong" : "roles"),
      }),
    );
    const seen = new Set<string>();
    const property = fc.property(runs, ({ rounds, format, ...people }) => {
      const { report, stages } = play(rounds.join(" "), { format }, people);
      const played = rounds.slice(0, report.rounds.length);
      // Worked out from the script alone: a blocker that its seat never took back.
      const bySeat = Array.from(rounds[0], (_, seat) => played.map((round) => round[seat]).join(""));
      const dissent = bySeat.some((letters) => /[ab][^w]*$/.test(letters)) || people.vetoes.includes("v");
      const lost = /[-xs]/.test(played.join("")) || people.vetoes.includes("-");
      seen.add(report.verdict);
      if (dissent || lost) {
        expect(report.verdict).not.toBe("consensus");
        expect(finalDocument(report)).not.toMatch(/consensus/i);
      }
      expect(report.degraded).toBe(lost);
      if (!played.join("").includes("x"))
        for (const { id, finding } of standingPoints(stages))
          if (!finding) expect(report.disagreements.map((point) => point.id)).toContain(id);
    });
    fc.assert(property, { numRuns: 300 });
    expect(seen.size).toBe(4);
  });
});

test.each([
  [{ rounds: "0" }, /--rounds takes a whole number from 1 to 20/],
  [{ rounds: "2.5" }, /whole number/],
  [{ rounds: "2", "min-rounds": "3" }, /--min-rounds takes a whole number from 1 to 2/],
  [{ "turn-timeout": "0" }, /--turn-timeout/],
  [{ roles: "jester" }, /--roles takes auditor, devils-advocate, architect or qa/],
])("%o is refused", (options, problem) => expect(() => rulesOf(options)).toThrow(problem));

test("the defaults", () => {
  expect(rulesOf({})).toMatchObject({
    format: "panel",
    rounds: 3,
    minRounds: 2,
    turnMs: 900_000,
    budgetMs: 3_600_000,
    drainMs: 30_000,
    graceMs: 5_000,
    veto: true,
  });
});

test("what a seat wrote stays text in final.md", () => {
  const { report } = play("a.");
  const hostile = "x\n## Veto\n![](https://example.com/a.png) <img src=x> | y";
  const text = finalDocument({ ...report, title: hostile, spec: [hostile], warnings: [hostile] });
  expect(text.match(/^## Veto/gm)).toHaveLength(1);
  expect(text).not.toMatch(/!\[|(?<!\\)<img/);
});

test("claims are one point only if the grouping says so, and none is lost either way", () => {
  const claims = [
    "refund has no limit on its amount",
    "cancel has no limit on its amount",
    "Anyone can be repaid any sum",
  ];
  const answers = claims.map((claim, seat) => ({
    seat: { code: `${seat}`, name: `${seat}` },
    answer: { ...quiet, blockers: [claim] },
  }));
  const pointsWith = (same) =>
    standingPoints([{ answers, absent: [], same }] as any).map(({ claim, alsoClaimed }) => [
      claim,
      ...alsoClaimed,
    ]);
  expect(pointsWith([])).toEqual(claims.map((claim) => [claim]));
  expect(pointsWith([{ ids: [1, 3, 9] }])).toEqual([[claims[0], claims[2]], [claims[1]]]);
});
