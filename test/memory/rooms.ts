import { randomUUID } from "node:crypto";
import { erasureParts } from "../../src/app/stored-kinds.ts";
import { erase } from "../../src/core/erasure/erase.ts";
import { Rooms, roomKey } from "../../src/core/log/rooms.ts";
import { createStepContext } from "../../src/core/steps/step-context.ts";

export const priya = { id: "U1", name: "Priya Rao" };
export const tom = { id: "U2", name: "Tom" };

const persona = (name, icon, title) => ({ code: name.toLowerCase(), name, icon, title, persona: title });
const CAST = [
  persona("Vex", "🔒", "Security"),
  persona("Dana", "🚢", "Ships things"),
  persona("Yui", "🎯", "Craft"),
];

export const partyOf = (id, more = {}) => ({
  id,
  name: id,
  scene: "",
  openCast: false,
  contrarian: false,
  ...more,
});
export const newPlace = (more = {}) => ({
  platform: "test",
  workspace: "W",
  channel: randomUUID(),
  thread: "T",
  ...more,
});

/** A room on the real log and step context. `reply` stands in for the model, and every post goes out at once. */
export async function openRoom(
  store,
  memory,
  { place = newPlace(), origin = "command", offline = false, ...setup } = {},
) {
  const rooms = new Rooms(store.lists);
  const key = roomKey(place);
  const read = () => rooms.read(key);
  const link = (seq) => `https://chat.test/${seq}`;
  const name = randomUUID();
  const messageIdOf = (seq) => `${name}.${seq}`;
  const log = async (...entries) => {
    const { seq } = await read();
    const logged = entries.map((entry, index) =>
      entry.type === "heard"
        ? { ...entry, link: link(seq + index + 1), messageId: messageIdOf(seq + index + 1) }
        : entry,
    );
    const deliveries = entries.flatMap(({ type }, index) => {
      const of = seq + index + 1;
      return type === "said"
        ? {
            type: "delivery",
            of,
            part: 0,
            state: "sent",
            last: true,
            link: link(of),
            messageId: messageIdOf(of),
          }
        : [];
    });
    await rooms.append(key, [...logged, ...deliveries]);
    return seq + 1;
  };
  const call = async ({ prompt }) => {
    const request = { task: prompt.task, text: prompt.shared.map((block) => block.text).join("\n") };
    room.requests.push(request);
    return room.reply(request);
  };
  const models = {
    offline,
    promptLimit: () => Infinity,
    modelFor: () => "a-model",
    write: call,
    answer: async (schema, made) => schema.parse(await call(made)),
  };

  const room = {
    place,
    key,
    read,
    log,
    link,
    rooms,
    requests: [],
    reply: (_request) => ({ entries: [] }),
    hear: (text, author = priya) => log(heard(text, author)),
    say: (name, text) => log(said(name, text)),
    async exchange(text) {
      const seq = await room.hear(text);
      await room.say("Vex", "Prove it.");
      return seq;
    },
    end: (value = "full") => log({ type: "signal", name: "end", value }),
    erase: (seq) => erase(erasureParts(store), { type: "delete", place, messageId: messageIdOf(seq) }),
    edit: (seq, text) =>
      erase(erasureParts(store), { type: "edit", place, messageId: messageIdOf(seq), text, files: [] }),
    async context() {
      const parts = {
        models,
        signal: new AbortController().signal,
        room: read,
        repository: async () => undefined,
        brief: (...args) => memory.brief(...args),
        append: (entries) => log(...entries),
      };
      return createStepContext(parts, await read());
    },
    /** Runs a step as the worker would. */
    async run(step) {
      try {
        const { value, entries = [], sources, again } = await step.run(await room.context());
        if (again) return undefined;
        await log(...entries, { type: "result", key: step.key, value, sources, lasting: true });
        return entries;
      } catch (error) {
        if (!step.background) throw error;
        await log({ type: "result", key: step.key, failure: error.message, lasting: true });
      }
    },
    /** Runs the steps that are called for until there are none. */
    async settle(stepsOf = (now) => memory.steps(now)) {
      for (let step; ([step] = stepsOf(await read())).length > 0;) await room.run(step);
    },
  };

  const whole = {
    party: partyOf("team"),
    cast: CAST,
    mode: "session",
    format: "chat",
    memory: true,
    briefing: [],
    onComplete: [],
    options: {},
    ...setup,
  };
  await rooms.append(key, [{ type: "opened", place, by: priya, origin, setup: whole, link: link(0) }]);
  return room;
}

export const forget = (store, place, ids) => erase(erasureParts(store), { type: "forget", place, ids });

export const heard = (text, author = priya) => ({
  type: "heard",
  author,
  text,
  to: author.bot ? "nobody" : "room",
});

function said(name, text) {
  const { code, icon } = CAST.find((member) => member.name === name) ?? { code: name, icon: "" };
  return { type: "said", speaker: { code, name, icon }, text };
}
