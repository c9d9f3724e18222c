import type { FakeModel } from "../fakes/model/model.ts";

export const FIXTURES = new URL("fixtures/", import.meta.url);

export const FINDING = {
  file: "a.js",
  line: 1,
  quote: "eval(input);",
  severity: "high",
  claim: "It runs its input.",
  fix: "Parse it.",
};

const AGENDA = {
  topic: "Team plan",
  goal: "Set a price",
  constraints: [],
  assumptions: [],
  unclear: [],
  items: [
    {
      question: "What do we charge for?",
      options: ["Seats", "Usage"],
      experts: ["Winston", "John"],
      depends_on: [],
    },
  ],
};

/** The same model writes a release's fixture and carries it on. John holds out until he hears of the contract. */
export function scriptModel(model: FakeModel) {
  model.script(({ fields, speakers, task }) => {
    if (fields.includes("items")) return { json: AGENDA };
    if (fields.includes("findings")) {
      const finds = task.includes("<finding>") ? false : speakers[0] === "Vex";
      const rulings = [{ id: "F1", position: "fixed", reason: "It is only read now." }];
      return { json: { findings: finds ? [FINDING] : [], rulings, say: "I have read it." } };
    }
    if (!fields.includes("position")) return false;
    const position = speakers[0] === "John" && !task.includes("contract") ? "B" : "A";
    const lists = { reasons: ["It is fair."], evidence: [], concerns: [], questions: [] };
    return { json: { position, confidence: "high", say: "So I say.", ...lists } };
  });
}
