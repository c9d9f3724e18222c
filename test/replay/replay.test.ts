import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { holdBack, type ModelRequest } from "../fakes/model/model.ts";
import { createWorld, eventually, type World } from "../scenarios/world.ts";
import { type Answer, fits, type Recording, replyTo, valuesOf } from "./answers.ts";
import { play } from "./scene.ts";
import { agent } from "./scenes/agent.ts";
import { chat } from "./scenes/chat.ts";
import { club } from "./scenes/club.ts";
import { focus } from "./scenes/focus.ts";
import { meeting } from "./scenes/meeting.ts";
import { retro } from "./scenes/retro.ts";
import { review } from "./scenes/review.ts";

const CARDS = fileURLToPath(new URL("cards.toml", import.meta.url));

/** Memory takes notes in a lull, so when and how often it asks depends on the clock. */
const isForMemory = ({ fields }: { fields: string[] }) => fields.includes("entries");

/** Holds every other request, and gives the answers one at a time in their order. */
async function giveInOrder({ model, services }: World, answers: Answer[]) {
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

/** Slack shows Markdown in its own way, so texts are compared by their letters and digits. */
const bare = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, "");

/** What each persona says in an answer. */
function turnsOf({ speakers, reply }: Answer): { speaker: string; text: string }[] {
  if (speakers.length === 0) return [];
  const said = typeof reply === "string" ? [reply] : valuesOf("say", reply).map(String);
  if (speakers.length === 1) return said.map((text) => ({ speaker: speakers[0], text }));
  const turn = new RegExp(`^\\W*(${speakers.join("|")})\\W*:(.+)`, "gm");
  return [...said.join("\n").matchAll(turn)].map(([, speaker, text]) => ({ speaker, text }));
}

describe.concurrent("answers that a model wrote, through the real bot", () => {
  for (const [name, scene] of Object.entries({ agent, chat, club, focus, meeting, retro })) {
    const file = new URL(`answers/${name}.json`, import.meta.url);
    test(name, async () => {
      const { answers }: Recording = JSON.parse(readFileSync(file, "utf8"));
      const world = await createWorld(["slack"], { env: { PARTY_PATH: CARDS } });
      // No model has answered the host's call after a round. This test names the two whose rebuttals were recorded.
      const sides = answers
        .slice(0, 4)
        .flatMap(turnsOf)
        .filter(({ speaker }) => scene.rebutters?.includes(speaker));
      const cited = sides.map(({ speaker, text }) => ({ by: speaker, quote: text.slice(0, 30) }));
      world.model.weigh(() => ({ json: { sides: cited, undisputed: false, lines: [] } }));
      try {
        const [, spot] = await Promise.all([
          giveInOrder(world, answers),
          play(scene, world.chat, world.settled),
        ]);
        const room = (await world.roomAt(spot))!;
        const posts = world.postsIn(spot);

        const repairs = world.model.requests.filter(({ task }) => task.includes("<last-answer>"));
        expect(repairs).toEqual([]);
        expect([...room.failures, ...world.faults()]).toEqual([]);
        expect(room.status).toBe("ended");

        const turns = answers.flatMap(turnsOf).filter(({ text }) => bare(text) !== "PASS");
        expect(turns).not.toEqual([]);
        for (const { speaker, text } of turns) {
          const opening = bare(text.trim().split("\n")[0]);
          const shown = posts.filter((post) => post.speaker === speaker).map((post) => bare(post.text));
          expect(shown, `${speaker}: ${text}`).toContainEqual(expect.stringContaining(opening));
        }

        const talk = room.talk.map(({ text }) => bare(text));
        const record = bare(posts.find(({ file }) => file?.name.endsWith("record.md"))!.file!.text);
        const minutes = answers.find(({ fields }) => fields.includes("takeaways"))!.reply;
        const quotes = valuesOf("quote", minutes).map((quote) => bare(String(quote)));
        expect(quotes).not.toEqual([]);
        for (const quote of quotes) expect(talk).toContainEqual(expect.stringContaining(quote));
        // A model quotes the facilitator's fixed welcome too, which is nobody's view.
        for (const voice of valuesOf("voices", minutes).flat() as { name: string }[])
          for (const words of ["stance", "quote"].flatMap((key) => valuesOf(key, voice)))
            expect(record.includes(bare(String(words))), String(words)).toBe(voice.name !== "Fern");
        expect(posts.some(({ files }) => files?.[1]?.name.endsWith("keepsake.html"))).toBe(true);
      } finally {
        await world.close();
      }
    });
  }
});

// No model has answered this scene's grouping, check or later talk, so the fake's empty answers stand in.
test("a review's five readings that a model wrote all reach the summary", async () => {
  const { answers }: Recording = JSON.parse(
    readFileSync(new URL("answers/review.json", import.meta.url), "utf8"),
  );
  const world = await createWorld(["slack"]);
  try {
    world.model.script((request) => {
      const answer = answers.find((each) => fits(each, request));
      return answer && replyTo(request, answer);
    });
    const spot = await play({ ...review, moves: [] }, world.chat, world.settled);
    const shown = bare(
      world
        .postsIn(spot)
        .map(({ text }) => text)
        .join(),
    );
    const words = ["say", "claim", "fix"].flatMap((key) => valuesOf(key, answers));
    expect(words.length).toBeGreaterThan(15);
    for (const each of words) expect(shown).toContain(bare(String(each)));
    expect(world.faults()).toEqual([]);
  } finally {
    await world.close();
  }
});
