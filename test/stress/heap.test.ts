import { expect } from "vitest";
import { roomKey } from "../../src/core/log/rooms.ts";
import { openStore } from "../../src/store/open.ts";
import { eventually, scenario } from "../scenarios/world.ts";

const MB = 1_000_000;
const SMALL_HEAP = { process: true, env: { NODE_OPTIONS: "--max-old-space-size=256" } };
const filesOf = (count: number, name: string, bytes: Buffer) =>
  Array.from({ length: count }, (_, index) => ({ name: `${index}${name}`, bytes }));
const isVex = ({ speaker }) => speaker === "Vex";

scenario(
  "many rooms, each filled with files at once, are all answered within a 256 MB heap",
  async (world) => {
    const { chat, posted } = world;
    const wide = Buffer.alloc(2 * MB, "a").fill("字", 0, 3);
    const rooms = await Promise.all(
      Array.from({ length: 10 }, () => world.begin("with Vex: these?", { files: filesOf(5, ".ts", wide) })),
    );
    for (const room of rooms) await posted(room, isVex);

    await world.restart();
    await Promise.all(
      rooms.map((room) =>
        chat.say(room, "Sam", "@Vex and this?", { files: filesOf(1, ".md", Buffer.from("a")) }),
      ),
    );
    for (const room of rooms) {
      await posted(room, /0.md is left out. A room takes 10 MB of text.*delete a message/);
      await eventually(() => expect(world.turnsIn(room).filter(isVex)).toHaveLength(2));
    }
  },
  { ...SMALL_HEAP, on: ["slack"] },
);

scenario(
  "a room that was stored with more files than a heap can hold goes on without them",
  async (world) => {
    const { chat, posted } = world;
    const room = await world.begin("with Vex: these papers?");
    await posted(room, isVex);
    await world.kill();
    const store = await openStore({ dataDir: world.env.PARTY_DATA_DIR });
    const key = roomKey({ platform: "web", workspace: "local", ...room });
    const file = { kind: "pdf", name: "a.pdf", mediaType: "application/pdf", base64: "A".repeat(13 * MB) };
    const heard = { type: "heard", author: { id: "U1", name: "Lee" }, text: "twelve papers", to: ["vex"] };
    await store.lists.append(key, [
      { value: { ...heard, attachments: Array(12).fill(file), at: Date.now() } },
    ]);
    await store.close();
    await world.start();
    await chat.say(room, "Sam", "@Vex still there?");
    await world.model.waitFor(({ text }) => text.includes("twelve papers") && text.includes("still there?"));
  },
  { ...SMALL_HEAP, on: ["web"] },
);
