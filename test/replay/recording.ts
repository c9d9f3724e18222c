import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { holdBack, type ModelRequest } from "../fakes/model/model.ts";
import { eventually, type World } from "../scenarios/world.ts";
import { type Answer, fits, type Recording, replyTo } from "./answers.ts";

export const answersOf = (scene: string) =>
  (JSON.parse(readFileSync(new URL(`answers/${scene}.json`, import.meta.url), "utf8")) as Recording).answers;

/** Gives each request its answer as it comes, and leaves the others to the fake. */
export function giveAtOnce({ model }: World, answers: Answer[]) {
  const script = (request: ModelRequest) => {
    const answer = answers.find((each) => fits(each, request));
    return answer && replyTo(request, answer);
  };
  model.script(script);
  model.weigh(script);
}

/** The personas as they were when the older scenes were answered. */
export const CARDS = fileURLToPath(new URL("cards.toml", import.meta.url));

/** Memory takes notes in a lull, so when and how often it asks depends on the clock. */
const isForMemory = ({ fields }: { fields: string[] }) => fields.includes("entries");

/** Holds every other request, and gives the answers one at a time in their order. */
export async function giveInOrder({ model, services }: World, answers: Answer[]) {
  const notes = answers.filter(isForMemory);
  const held = new Map<ModelRequest, (text: string) => void>();
  model.script((request) => {
    if (isForMemory(request)) return notes.length > 0 && replyTo(request, notes.shift()!);
    const gate = holdBack();
    // The empty first piece lets calls that wait for the cache go ahead.
    const chunks = ["", gate];
    held.set(request, (text) => (chunks.push(text), gate.release()));
    return { chunks };
  });
  async function progress() {
    const [key] = await services().store.lists.names("room:");
    return `${model.requests.length}/${key && (await services().rooms.read(key))?.seq}`;
  }
  const nameOf = ({ speakers, fields }: Pick<Answer, "speakers" | "fields">) =>
    speakers.join(", ") || `{${fields.join(", ")}}`;

  for (const [index, answer] of answers.entries()) {
    if (isForMemory(answer)) continue;
    const request = await eventually(() => {
      const found = [...held.keys()].find((each) => fits(answer, each));
      const asked = [...held.keys()].map(nameOf).join(" and ") || "nothing";
      if (!found)
        throw new Error(`Answer ${index + 1} is for ${nameOf(answer)}, but the bot asks for ${asked}`);
      return found;
    });
    const before = await progress();
    held.get(request)!(replyTo(request, answer));
    held.delete(request);
    if (held.size > 0) await eventually(async () => expect(await progress()).not.toBe(before));
  }
}
