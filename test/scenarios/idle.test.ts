import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { CHAT_SERVICES, scenario, type World } from "./world.ts";

// Every other scenario's "nothing happened" rests on `settled`, so it must not return before slow work.

async function waitsForAnswer({ open, chat, model, settled, turnsIn }: World) {
  const room = await open("with Vex: tabs or spaces?");
  const before = turnsIn(room).length;
  model.once({ hold: sleep(700), text: "Tabs, at last." }, ({ speakers }) => speakers.length > 0);
  await chat.say(room, "Sam", "@Vex and now?");
  await settled();
  expect(turnsIn(room).slice(before)).toMatchObject([{ text: "Tabs, at last." }]);
}

scenario("settling waits for the answer to an event that is still on the wire", waitsForAnswer);
scenario("settling waits for a bot in a process of its own", waitsForAnswer, { on: ["web"], process: true });

scenario(
  "settling waits for the bot to reconnect and catch up",
  async ({ open, chat, settled, roomAt }) => {
    const room = await open("with Vex: tabs or spaces?");
    chat.dropConnection();
    const id = await chat.say(room, "Sam", "@Vex are you there?");
    await settled();
    expect((await roomAt(room))?.messages.has(id)).toBe(true);
  },
  { on: CHAT_SERVICES },
);
