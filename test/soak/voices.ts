import { setTimeout as sleep } from "node:timers/promises";
import type { ModelRequest } from "../fakes/model/model.ts";
import type { RichReply } from "../fakes/model/reply.ts";
import { diceOf } from "./dice.ts";
import type { Stage } from "./stage.ts";

export const markersIn = (text: string) => [...new Set(text.match(/marker\d+x/g))];
export const turnsIn = (text: string): string[] => text.match(/turn\d+x/g) ?? [];

const experts = ["Winston", "John"];
const item = { question: "Do we ship it?", options: ["Yes", "No"], experts, depends_on: [] };
const agenda = {
  topic: "Plan",
  goal: "Decide",
  constraints: [],
  assumptions: [],
  unclear: [],
  items: [item],
};
const opinion = { position: "A", reasons: ["It is ready."], evidence: [], confidence: "high" };

const DECISION = /<message id="(\d+)"[^>]*role="person">\n(We decide on (\w+))/g;

const recordOf = (prompt: string, heard: string) => ({
  title: "The talk",
  takeaways: [{ text: `They spoke of ${heard}.`, sources: [] }],
  decisions: [...prompt.matchAll(DECISION)].map(([, id, quote, word]) => ({
    text: `Decided: ${word}`,
    quote,
    sources: [Number(id)],
  })),
  actions: [],
  disagreements: [],
  voices: [],
});

/** A model that numbers every turn and repeats every marker and planted word that it is shown, so that a leak spreads. */
export function scriptModel({ model, plan, moments, count }: Stage) {
  const dice = diceOf(plan.seed, "model");
  let turns = 0;

  function replyTo({ text, speakers, fields }: ModelRequest): RichReply {
    const markers = [...markersIn(text), ...new Set(text.match(/word\d+[a-z]x/g))].join(" ");
    const line = () => `This is turn${++turns}x about ${markers}.`;
    if (fields.includes("findings")) return { json: { findings: [], rulings: [], say: line() } };
    if (fields.includes("position"))
      return { json: { ...opinion, concerns: [], questions: [], say: line() } };
    if (fields.includes("items")) return { json: agenda };
    if (fields.includes("takeaways")) return { json: recordOf(text, markers) };
    if (fields.join() === "entries")
      return { json: { entries: [{ type: "moment", text: `They said ${markers}.`, by: "", sources: [] }] } };
    if (fields.length > 0 || speakers.length === 0) return {};
    const lines = speakers.length > 1 ? speakers.map((name) => `${name}: ${line()}\n\n`) : [line()];
    return { chunks: lines.flatMap((words, index) => [words, sleep(60 * (index + 1))]) };
  }

  model.script(async (request) => {
    moments.emit("call");
    await sleep(dice.between(10, 200));
    if (!dice.chance(plan.odds)) return replyTo(request);
    const cut = dice.pick(["error", "drop", "close", undefined, undefined] as const);
    count(cut ? "streams cut short" : "calls refused as overloaded");
    if (!cut) return { error: { status: dice.pick([529, 429]) } };
    cutShort.add(request);
    return { ...replyTo(request), cut };
  });
}

export const cutShort = new WeakSet<ModelRequest>();
