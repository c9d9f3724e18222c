import { expect } from "vitest";
import { callWebRoom } from "../fakes/web.ts";
import { scenario, voicesOf } from "./world.ts";

const DIFF =
  "diff --git a/src/pay.ts b/src/pay.ts\n--- a/src/pay.ts\n+++ b/src/pay.ts\n@@ -1 +1 @@\n-cents\n+dollars";

scenario(
  "an edit of the first message changes the topic, and the command stays out of it",
  async (world) => {
    const channel = await world.chat.channel();
    const thread = await world.say({ channel }, "Sam", "@Party anti-consensus-club: we ship on Friday");
    await world.chat.edit(thread, "@Party anti-consensus-club: everything moves to Rust");
    await world.settled();
    expect((await world.roomAt({ channel, thread })).talk[0].text).toBe("everything moves to Rust");
    if (world.chat.platform !== "web") return;
    const heads = await callWebRoom(world.webAddress(), "GET", `/channels/${channel}/threads`);
    expect(await heads.json()).toMatchObject([{ title: "Anti-Consensus Club: everything moves to Rust" }]);
  },
  { on: ["web", "slack"] },
);

scenario(
  "a renamed person stays one, and old links lead to the room's new port",
  async (world) => {
    const call = (method, path, body?) => callWebRoom(world.webAddress(), method, path, body);
    const send = async (text, thread?) => {
      const sent = await (await call("POST", "/channels/general/messages", { text, thread })).json();
      await world.settled();
      return sent;
    };
    await send("/party action I draw the modules");
    const { opened: thread } = await send("@Party team: monolith or services?");
    await call("PUT", "/name", { name: "Zoë" });
    await send("@Mary and what would it cost?", thread);
    const { text } = voicesOf(world).at(-1);
    expect(text.match(/from="Zoë"|by Zoë|owner Zoë/g)).toHaveLength(4);
    expect(text).not.toContain("Guest");

    await send("@Party decide we keep the monolith", thread);
    await send("/party end", thread);
    const before = new URL(world.webAddress()).origin;
    await world.restart();
    const { origin } = new URL(world.webAddress());
    const [{ files }] = await (await call("GET", "/channels/general/records")).json();
    const post = (await (await call("GET", `/channels/general/threads/${thread}`)).json()).find(
      (each) => each.files.length,
    );
    for (const path of [
      ...files.map((file) => file.path),
      `/channels/general/threads/${thread}/messages/${post.id}/files/0`,
    ]) {
      const origins = (await (await call("GET", path)).text()).match(/http:\/\/127[\d.:]+/g);
      expect(new Set(origins)).toEqual(new Set([origin]));
    }
    const spot = { channel: "general" };
    expect((await world.answer(spot, "decisions")).text).toContain(`](${before}/#/general/`);
    expect((await world.answer(spot, "list")).text).toContain("`team` **The Team**");

    const { opener } = await world.open(`team: ${DIFF}`);
    expect(opener.text).toMatch(/^Sam: changes to pay\.ts\n/);
  },
  { on: ["web"] },
);
