import type { FakeChat, FakeFile, Spot } from "../fakes/chat.ts";

/** The people's side of a room. No move depends on what the model says, so any answers can be played to it. */
export interface Scene {
  /** Sam's first words: after `/party`, or as a message if they start with `@`. */
  opens: string;
  files?: FakeFile[];
  /** Those who answer each other after the opening. */
  rebutters?: string[];
  moves: Move[];
  /** Nobody says `end`, since no model has written its record. */
  staysOpen?: boolean;
}

type Move = { who: string; says: string } | { who: string; presses: string; types?: string };

/** Plays a scene to its end. `settled` resolves once the bot has nothing left to do. */
export async function play(scene: Scene, chat: FakeChat, settled: () => Promise<void>, onMove?: OnMove) {
  const channel = await chat.channel();
  onMove?.("Sam", scene.opens);
  const message = scene.opens.startsWith("@") ? await chat.say({ channel }, "Sam", scene.opens) : undefined;
  if (!message) await chat.command({ channel }, "Sam", scene.opens, scene.files);
  await settled();
  const spot: Spot = { channel, thread: message ?? chat.posts[0].thread ?? chat.posts[0].id };

  const ending = scene.staysOpen ? [] : [{ who: "Sam", says: "@Party end" }];
  for (const move of [...scene.moves, ...ending]) {
    if ("says" in move) {
      onMove?.(move.who, move.says);
      await chat.say(spot, move.who, move.says);
    } else {
      const post = chat.posts.findLast(({ buttons }) => buttons.includes(move.presses));
      if (!post) throw new Error(`No post has the button "${move.presses}"`);
      onMove?.(move.who, `(presses ${move.presses}) ${move.types ?? ""}`);
      await chat.press(post, move.presses, move.who, move.types);
    }
    await settled();
  }
  return spot;
}

type OnMove = (who: string, text: string) => void;
