import { expect } from "vitest";
import type { SeenPost } from "../fakes/chat.ts";
import { bare } from "../replay/answers.ts";
import type { Scene } from "../replay/scene.ts";
import { PAGES } from "./pages.ts";

// A sample thread is a block quote under `<!-- replay: SCENE -->`. A post starts with `**Name:**`, and `…` is a cut.

const SPEAKER = /^> (?:\P{L}+ )?\*\*(\p{L}+):\*\*/mu;

export const SAMPLES = PAGES.flatMap(({ path, text }) =>
  [...text.matchAll(/(?:^<!-- replay: (\w+) -->\n\n)?((?:^>.*\n)+)/gm)].map(([, scene, quote]) => {
    const [before, ...parts] = quote.split(SPEAKER);
    const posts = parts.flatMap((speaker, at) => (at % 2 ? [] : { speaker, text: parts[at + 1] }));
    return { path, scene, before, posts };
  }),
);

/** Whatever the manual quotes from this scene was posted in it, by that speaker and in those words. */
export function expectQuotedTruly(name: string, { opens, moves }: Scene, posts: SeenPost[]) {
  const typed = [{ who: "Sam", says: `/party ${opens}` }, ...moves].flatMap((move) =>
    "says" in move ? { speaker: move.who, text: move.says } : [],
  );
  const thread = [...typed, ...posts];
  for (const { path, posts: quoted } of SAMPLES.filter(({ scene }) => scene === name)) {
    for (const { speaker, text } of quoted) {
      const words = new RegExp(text.split("…").map(bare).join(".*"));
      const isThere = thread.some((post) => post.speaker === speaker && words.test(bare(post.text)));
      expect(isThere, `${path} quotes ${speaker}:${text}`).toBe(true);
    }
  }
}
