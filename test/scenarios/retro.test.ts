import { expect } from "vitest";
import { CHAT_SERVICES, eventually, scenario } from "./world.ts";

const SECRET = "Nobody dares to refuse a Friday deploy";

scenario("a retro from its first note to the reminder, and the next retro", async (world) => {
  const { model, chat, posted } = world;
  const themes = [
    { title: "Pairing", column: "Went well", notes: [1] },
    { title: "Risky deploys", column: "Went badly", notes: [2, 3] },
  ];
  model.script(({ fields }) => fields.includes("themes") && { json: { themes } });
  model.script(
    ({ fields }) =>
      fields.join() === "actions" && { json: { actions: ["Add a rollback button", "Freeze Fridays"] } },
  );
  const press = async (...what: Parameters<typeof chat.press>) => {
    const before = world.postsIn(room).length;
    await chat.press(...what);
    return posted(room, () => true, before);
  };

  const room = await world.begin("retro sprint 42");
  const welcome = await posted(room, ({ speaker }) => speaker === "Fern");
  expect(welcome.text).toContain("Went badly");
  await world.say(room, "Sam", "Pairing helped");
  await world.say(room, "Sam", "Deploys broke twice");
  expect((await press(welcome, "Anonymous note", "Morgan", SECRET)).onlyFor).toBe("Morgan");
  expect(model.requests).toEqual([]);
  expect(JSON.stringify(chat.posts)).not.toContain(SECRET);

  await chat.press(welcome, "Close writing", "Sam");
  const ballot = await posted(room, /3 notes in 2 themes/);
  expect((await posted(room, /1 anonymous note/)).text).toContain(SECRET);
  await press(ballot, "2. Pairing", "Lee");
  await press(ballot, "1. Risky deploys", "Lee");
  await press(ballot, "1. Risky deploys", "Sam");
  expect((await press(ballot, "2. Pairing", "Lee")).text).toBe("You are voting for **Risky deploys**.");
  expect((await press(ballot, "Close voting", "Sam")).text).toMatch(/Risky deploys\*\* · 2 votes$/);

  await chat.press(await posted(room, /Talk it over here/), "Propose actions", "Sam");
  const proposals = await posted(room, /What will we change/);
  const probes = model.requests.filter(({ speakers }) => speakers.length > 0);
  expect(probes.flatMap(({ speakers }) => speakers).sort()).toEqual(["Mary", "Splinter"]);
  for (const { text, speakers } of probes) {
    expect([text.includes(SECRET), /\bSam\b/.test(text)]).toEqual([true, false]);
    // Only the one who says what nobody wrote needs the theme that got no vote.
    expect(text.includes("Pairing")).toBe(speakers[0] === "Splinter");
  }
  expect((await press(proposals, "I'll take 1", "Lee", "in 2 weeks")).text).toMatch(
    /rollback button \(Lee, due/,
  );

  await chat.press(proposals, "End", "Sam");
  expect((await posted(room, /Record:/)).text).toMatch(/rollback button · Lee[^]*Risky deploys · 2 votes/);
  const record = (await posted(room, ({ file }) => file?.name.endsWith("record.md"))).file!.text;
  for (const words of [SECRET, "Pairing helped", "Add a rollback button · Lee", "Freeze Fridays"])
    expect(record).toContain(words);
  await world.settled();
  let kept = world.logs.join();
  for await (const line of world.services().store.transfer.export()) kept += line;
  expect(kept).toContain(SECRET);
  expect(kept).not.toMatch(/morgan/i);

  // Its day has come.
  const { memory } = world.services();
  const { place } = (await world.roomAt(room))!;
  const item = (await memory.list(place)).find(({ type }) => type === "action")!;
  await memory.replace(place, new Map([[item.id, { ...item, remindAt: Date.now() }]]));
  const reminder = await posted({ channel: room.channel }, /is due.*Add a rollback button/);
  expect(reminder.buttons).toEqual(["Done"]);
  if (chat.platform !== "web") expect(reminder.pings).toEqual(["Lee"]);

  const second = await world.begin("retro start-stop-continue: sprint 43", { channel: room.channel });
  const opening = await posted(second, ({ speaker }) => speaker === "Fern");
  expect(opening.text).toMatch(/Still open from last time[^]*Add a rollback button[^]*Start, stop, continue/);
  await world.say(second, "Sam", "Deploys broke again");
  await chat.press(opening, "Close writing", "Sam");
  const again = await model.waitFor(({ speakers }) => speakers[0] === "Fern");
  expect(again.text).toMatch(/<last-time>[^]*Risky deploys[^]*rollback button/);
  await posted(second, /Talk it over here/);
  await chat.press(opening, opening.buttons.at(-1)!, "Lee");
  await posted(second, /Lee marked .* as done/);
  expect((await world.answer({ channel: room.channel }, "actions")).text).toContain("no open action items");
});

scenario(
  "the shortcut runs a retro on an incident's thread, with all its pages",
  async (world) => {
    const { chat } = world;
    const channel = await chat.channel();
    await world.kill();
    const thread = await chat.say({ channel }, "Lee", "Incident: checkout is down");
    for (let count = 1; count < 210; count++) await chat.say({ channel, thread }, "Lee", `Step ${count}`);
    await world.start();
    await chat.shortcut(thread, "Sam");
    await eventually(() =>
      expect(world.turnsIn({ channel, thread })[0].text).toMatch(/post-mortem[^]*210 notes/),
    );
  },
  { on: CHAT_SERVICES },
);
