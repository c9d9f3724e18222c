import { setTimeout as sleep } from "node:timers/promises";
import { expect, vi } from "vitest";
import { DeliveryError } from "../../src/core/room/platform.ts";
import { holdBack } from "../fakes/model/model.ts";
import { eventually, scenario, type World } from "./world.ts";

const platformOf = ({ services, chat }: World) => services().platformAt({ platform: chat.platform });

/** The next post waits until it is released, and is then told to try again. */
function holdNextPost(world: World) {
  const [reached, held] = [holdBack(), holdBack()];
  vi.spyOn(platformOf(world), "post").mockImplementationOnce(async () => {
    reached.release();
    await held;
    throw new DeliveryError("wait", "Not yet", 1);
  });
  return { reached, release: held.release };
}

scenario("a turn that waits to be posted loses the words that are deleted meanwhile", async (world) => {
  const room = await world.open("with Vex");
  world.model.script(({ speakers }) => speakers.length > 0 && "Rotate hunter2x9secret before anything else.");
  const post = holdNextPost(world);
  const message = await world.chat.say(room, "Sam", "@Vex is hunter2x9secret a good password?");
  await post.reached;
  await world.chat.remove(message);
  await eventually(async () => expect(JSON.stringify(await world.roomAt(room))).not.toContain("hunter2x9"));
  post.release();
  await world.settled();
  expect(world.turnsIn(room).map(({ text }) => text)).toEqual([
    expect.stringMatching(/^Rotate (?!.*hunter2x9).*before anything else\.$/),
  ]);
});

scenario(
  "nobody is shown as thinking whose turn only waits to be posted",
  async (world) => {
    const room = await world.open("with Vex");
    const post = holdNextPost(world);
    await world.chat.say(room, "Sam", "@Vex well?");
    await post.reached;
    const signs = vi.spyOn(platformOf(world), "showThinking");
    // Longer than a sign takes to go up.
    await sleep(700);
    post.release();
    await world.settled();
    expect(signs.mock.calls.flatMap(([, names]) => names)).toEqual([]);
  },
  { on: ["slack"] },
);

scenario(
  "a post that got no answer is not taken for the same words just before it",
  async (world) => {
    const room = await world.open("with Vex");
    const { key, setup } = (await world.roomAt(room))!;
    const platform = platformOf(world);
    const post = platform.post.bind(platform);
    vi.spyOn(platform, "post").mockImplementationOnce((...given) =>
      post(...given).finally(() => world.chat.failNextPost("server-error")),
    );
    const { code, name, icon } = setup.cast[0];
    const turn = { type: "said" as const, speaker: { code, name, icon }, text: "No." };
    await world.services().rooms.append(key, [turn, turn], { wake: true });
    await world.settled();
    expect(world.turnsIn(room).map(({ text }) => text)).toEqual(["No.", "No."]);
  },
  { on: ["discord"] },
);
