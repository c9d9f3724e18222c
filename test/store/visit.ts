import type { FakeFile, Spot } from "../fakes/chat.ts";
import type { World } from "../scenarios/world.ts";

export type Visit = ReturnType<typeof visit>;

/** What people do in one room. Each act waits until the bot has done all that follows from it. */
export function visit(world: World, spot: Spot) {
  const { chat, settled } = world;

  async function say(person: string, ...texts: string[]) {
    let id = "";
    for (const text of texts) {
      id = await chat.say(spot, person, text);
      await settled();
    }
    return id;
  }

  return {
    world,
    /** Resolves to the id of the last message. */
    say,
    async attach(text: string, more: { files: FakeFile[] }) {
      await chat.say(spot, "Sam", text, more);
      await settled();
    },
    /** The newest button with this label. */
    async press(label: string | RegExp, person = "Sam", typed?: string) {
      const fits = (text: string) => (typeof label === "string" ? text === label : label.test(text));
      const post = world.postsIn(spot).findLast(({ buttons }) => buttons.some(fits));
      if (!post) throw new Error(`No post has the button ${label}`);
      await chat.press(post, post.buttons.find(fits)!, person, typed);
      await settled();
    },
    /** A command in the room's channel. */
    async command(text: string, files?: FakeFile[]) {
      await chat.command({ channel: spot.channel }, "Sam", text, files);
      await settled();
    },
    end: () => say("Sam", "@Party end"),
  };
}
