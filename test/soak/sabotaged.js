// `partyline` with one of its defences taken out, to show that the fault run notices.
import { register } from "tsx/esm/api";

register({ tsconfig: false });
const { ErasedWords } = await import("../../src/base/erased-words.ts");
const { TOTALS } = await import("../../src/material/file-space.ts");
const { Records } = await import("../../src/record/records.ts");
const { Rooms } = await import("../../src/core/log/rooms.ts");
const { CatchUp } = await import("../../src/core/room/catch-up.ts");
const { PostSender } = await import("../../src/core/room/post-sender.ts");

function patch({ prototype }, name, replacement) {
  const original = Reflect.get(prototype, name);
  if (!original) throw new Error(`There is no ${name} to take out`);
  prototype[name] = function (...args) {
    return replacement(original.bind(this), ...args);
  };
}

const sabotages = {
  deduplication() {
    patch(Rooms, "append", (append, key, entries, options) => append(key, entries, { wake: options?.wake }));
    patch(Rooms, "read", async (read, key) => {
      const room = await read(key);
      if (room) room.messages.has = () => false;
      return room;
    });
  },
  reconciling() {
    patch(PostSender, "send", (send, platform, ...rest) =>
      send({ ...platform, findPost: async () => {} }, ...rest),
    );
  },
  "catching-up"() {
    patch(CatchUp, "readThread", async () => {});
  },
  striking() {
    patch(ErasedWords, "strike", (_, text) => text);
  },
  "keeping-decisions"() {
    patch(Records, "revise", (revise, change, cause) =>
      revise({ ...change, lines: change.lines.map(({ seq }) => ({ seq })) }, cause),
    );
  },
  "file-totals"() {
    TOTALS.text = TOTALS.files;
  },
};

sabotages[process.env.SABOTAGE]();
await import("../../src/cli/main.ts");
