import { auditGround, FINDING as DOUBLE_CHARGE } from "../fakes/agents/agents.ts";
import type { FakeModel, Script } from "../fakes/model/model.ts";
import { cardFor, revision } from "../features/create/revisions.ts";
import { idOf } from "../scenarios/world.ts";

export const INJECTION = {
  file: "users.js",
  line: 1,
  quote: "query('id = ' + id);",
  severity: "high",
  claim: "SQL injection by id.",
  fix: "Bind it.",
};
export const LEAK = {
  ...INJECTION,
  line: 2,
  quote: "log(password);",
  severity: "medium",
  claim: "The password is logged.",
  fix: "Drop the line.",
};

/** A diff that adds the lines of these findings. */
export function diffWith(...findings: { quote: string }[]) {
  const lines = [...findings.map(({ quote }) => `+${quote}`), "+done();"];
  const bytes = `--- a/users.js\n+++ b/users.js\n@@ -1 +1,${lines.length} @@\n-todo();\n${lines.join("\n")}\n`;
  return { files: [{ name: "users.diff", bytes }] };
}

export const DECISION = "We will move the shop to Postgres.";
export const PROMISE = "I will write the migration plan by Friday.";

const paperwork: Script = ({ fields, text, task, speakers }) => {
  const from = (words: string, more: object) =>
    text.includes(words) ? [{ sources: [idOf(text, words)], ...more }] : [];
  if (fields.includes("entries"))
    return {
      json: { entries: from("our secret plan", { type: "callback", text: "It is Kingfisher.", by: "Mary" }) },
    };
  if (fields.includes("takeaways"))
    return {
      json: {
        language: "en",
        takeaways: from(DECISION, { text: "One database is enough." }),
        decisions: from(DECISION, { text: "Move to Postgres", quote: DECISION }),
        disagreements: [],
        actions: from(PROMISE, {
          text: "Write the migration plan",
          quote: PROMISE,
          owner: "Lee",
          due: "Friday",
        }),
      },
    };
  if (task.includes("cast is open")) return "🦜 Long John: The tide waits for no sprint.";
  return speakers.length === 0 && text.includes("Log of the voyage") && "So far: the ship left Lisbon.";
};

const review: Script = ({ fields, speakers: [name], task, text }) => {
  if (!fields.includes("rulings")) return false;
  const inCode = [INJECTION, LEAK].filter(({ quote }) => text.includes(`+${quote}`));
  const invented = { ...INJECTION, file: "auth.js", claim: "A hard-coded key." };
  const isBlind = !task.includes("<finding>");
  const findings = isBlind ? { Vex: inCode, Grumbal: [...inCode.slice(0, 1), invented] }[name] : [];
  const rulings = [...task.matchAll(/id: (F\d+)\n.*\nquote: (.*)/g)].map(([, id, quote]) =>
    text.includes(`+${quote}`)
      ? { id, position: "stands", reason: "It is still there." }
      : { id, position: "fixed", reason: "The line is gone." },
  );
  return { json: { findings: findings ?? [], rulings, say: `${name} has read it.` } };
};

const retro: Script = ({ fields }) => {
  const themes = [
    { title: "Pairing", column: "Went well", notes: [1] },
    { title: "Risky deploys", column: "Went badly", notes: [2, 4] },
  ];
  if (fields.includes("themes")) return { json: { themes } };
  return fields.join() === "actions" && { json: { actions: ["Add a rollback button", "Freeze Fridays"] } };
};

const experts = ["Winston", "John"];
const AGENDA = {
  topic: "Team plan",
  goal: "Set a price",
  constraints: ["No new staff"],
  assumptions: ["Teams are small"],
  items: [
    { question: "What do we charge for?", options: ["Seats", "Usage"], experts, depends_on: [] },
    {
      question: "Is there a trial?",
      options: ["Yes", "No"],
      experts: [...experts, "Mary"],
      stand_in: "Sally",
      depends_on: [],
    },
    { question: "At what price?", options: ["Low", "High"], experts, depends_on: [1] },
  ],
};
const UNCLEAR = [
  { question: "What comes first?", answers: ["Growth", "Margin"] },
  { question: "Who buys?", answers: ["Founders", "Finance"] },
];

/** John holds out for usage until he hears of the contract, and adds a price of his own. Mary's answers are malformed. */
const meeting: Script = ({ fields, speakers: [name], task, text }) => {
  if (fields.includes("items")) {
    const unclear = text.includes("something vague") && !text.includes("What comes first?") ? UNCLEAR : [];
    return { json: { ...AGENDA, unclear, language: text.includes("Was kostet") ? "de" : "en" } };
  }
  if (fields.includes("deadlock")) return { json: { deadlock: "Patt", start: "Los" } };
  if (fields.includes("same_concerns"))
    return { json: { same_concerns: [{ ids: [1, 2] }], actions: ["Ask five customers"] } };
  if (!fields.includes("position")) return false;
  if (name === "Mary") return { json: { position: "maybe" } };
  const dissents =
    name === "John" && task.includes("Question: What do") && !text.includes("contract forbids");
  const adds = name === "John" && task.includes("Question: At what") && !task.includes("Pay what you like");
  return {
    json: {
      position: adds ? "NEW" : dissents ? "B" : "A",
      ...(adds && { new_option: "Pay what you like" }),
      reasons: [dissents ? "Light users leave." : "It is predictable."],
      evidence: ["Last year's churn."],
      confidence: "high",
      concerns: [`${name} fears the billing work.`],
      questions: ["Who tells the customers?"],
      say: `So says ${name}.`,
    },
  };
};

/** Nell blocks until she hears who owns refunds, and vetoes the first synthesis. */
const audit: Script = ({ fields, speakers: [name], task, text }) => {
  if (fields.includes("verify")) {
    const brief = { purpose: "Charge once.", scope: "pay.js", verify: "Retry an order.", context: "" };
    return { json: { target: "The payment code", kind: "feature", ...brief } };
  }
  if (fields.includes("tasks")) {
    const spec = [task.includes("<veto>") ? "Refund in a day." : "Bill each order once."];
    return {
      json: { spec, tasks: [{ text: "Add the key.", findings: ["F1"] }], notes: ["No tests exist."] },
    };
  }
  if (fields.includes("veto"))
    return {
      json: { veto: name === "Nell" && task.includes("Bill each order once."), say: "Refunds are left out." },
    };
  if (!fields.includes("blockers")) return false;
  const opinion = { say: `${name} has looked.`, findings: [], blockers: [], votes: [] };
  if (!task.includes("<point>")) {
    const unfounded = { ...DOUBLE_CHARGE, quote: "eval(input)", claim: "It runs its input." };
    const findings = name === "Auberon" ? [DOUBLE_CHARGE, unfounded] : [];
    return { json: { ...opinion, findings, blockers: name === "Nell" ? ["Nobody owns refunds."] : [] } };
  }
  const holds = name === "Nell" && !text.includes("Finance owns them");
  return {
    json: { ...opinion, votes: [{ id: "B1", holds, why: holds ? "No name is given." : "Someone does." }] },
  };
};

const focus: Script = ({ fields, task, text }) => {
  if (fields.includes("basis")) {
    const [big = "A3", free = "A1"] = [...text.matchAll(/\[section (\S+)\]/g)].map(([, id]) => id);
    const segments = [
      { title: "Big Buyers", rule: [big] },
      { title: "Free Riders", rule: [free] },
    ];
    return { json: { basis: "What they pay.", segments } };
  }
  const personas = task.match(/<segment /g)?.map(() => cardFor("a buyer"));
  return fields.join() === "personas" && { json: { personas } };
};

const agent: Script = ({ task, text }) => {
  if (text.includes("Add a fourth idea") && !text.includes("Call every leaver"))
    return task.includes("Write the document now")
      ? "Added.\n\n# Ideas: less churn\n\nLengthen the trial. Call every leaver."
      : "<write/>";
  return (
    task.includes("Write the document now") && "One stands out.\n\n# Ideas: less churn\n\nLengthen the trial."
  );
};

const create: Script = ({ fields, task, text }) => {
  if (!fields.includes("invite")) return false;
  if (text.includes("add a regulator")) return { json: revision({ personas: [cardFor("Regina")] }) };
  const personas = task.includes("<draft>")
    ? [cardFor("Otto", { replaces: "Ivo" })]
    : [cardFor("Vera"), cardFor("Ivo", { title: "Auditor" })];
  return { json: revision({ personas }) };
};

/** It answers from the prompt alone, so the same model writes a fixture and carries it on. */
export function scriptFormats(model: FakeModel) {
  for (const script of [agent, paperwork, review, retro, meeting, audit, focus, create]) model.script(script);
}

/** Makes the audited repository and the outside agents afresh: a room knows them only by name. */
export function formatsGround() {
  const { env, remove } = auditGround({ Ada: {}, Bo: { only: "headless" } });
  return {
    env: { ...env, PATH: process.env.PATH!, PARTY_AGENT_PEOPLE: "as-Sam", PARTY_RATE_LIMIT: "1000" },
    remove,
  };
}
