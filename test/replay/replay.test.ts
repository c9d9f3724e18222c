import { describe, expect, test } from "vitest";
import { expectQuotedTruly } from "../docs/quotes.ts";
import { createWorld } from "../scenarios/world.ts";
import { type Answer, bare, valuesOf } from "./answers.ts";
import { answersOf, CARDS, giveAtOnce, giveInOrder } from "./recording.ts";
import { play } from "./scene.ts";
import { agent } from "./scenes/agent.ts";
import { chat } from "./scenes/chat.ts";
import { club } from "./scenes/club.ts";
import { focus } from "./scenes/focus.ts";
import { meeting } from "./scenes/meeting.ts";
import { retro } from "./scenes/retro.ts";
import { review } from "./scenes/review.ts";
import { thermostat } from "./scenes/thermostat.ts";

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
    test(name, async () => {
      const answers = answersOf(name);
      const world = await createWorld(["slack"], { env: { PARTY_PATH: CARDS } });
      // No model has answered the host's call after a round in these scenes. This test names the two whose rebuttals were recorded.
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
        expectQuotedTruly(name, scene, posts);
      } finally {
        await world.close();
      }
    });
  }
});

// No model has answered this scene's grouping, check or later talk, so the fake's empty answers stand in.
test("a review's five readings that a model wrote all reach the summary", async () => {
  const answers = answersOf("review");
  const world = await createWorld(["slack"]);
  try {
    giveAtOnce(world, answers);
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
    expectQuotedTruly("review", review, world.postsIn(spot));
  } finally {
    await world.close();
  }
});

test("a decision that a model answered gets five turns, and where it stands on the opener", async (context) => {
  const answers = answersOf("thermostat");
  const world = await createWorld(["slack"]);
  context.onTestFinished(() => world.close());
  giveAtOnce(world, answers);
  const posts = world.postsIn(await play(thermostat, world.chat, world.settled));

  const [opener, ...turns] = posts;
  expect(turns.map(({ speaker }) => speaker)).toEqual(answers[0].speakers);
  const said = turns.map(({ speaker, text }) => speaker + text).join();
  expect(bare(said)).toBe(bare(answers[0].reply as string));
  const lines = valuesOf("lines", answers[1]).flat() as { text: string; by: string }[];
  expect(lines).toHaveLength(3);
  for (const { text, by } of lines) expect(bare(opener.text)).toContain(bare(text + by));
  expect([world.model.requests.length, world.model.weighings.length, world.faults()]).toEqual([1, 1, []]);
  expectQuotedTruly("thermostat", thermostat, posts);
});
