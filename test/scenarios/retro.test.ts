import { afterAll, expect } from "vitest";
import { DEADLINE } from "../../src/features/retro/state.ts";
import { article, startSite } from "../fakes/site.ts";
import type { FakeSlack } from "../fakes/slack/slack.ts";
import { visit } from "../store/visit.ts";
import { CHAT_SERVICES, eventually, scenario, type World } from "./world.ts";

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
  expect((await posted(room, ({ speaker }) => speaker === "Fern")).text).toContain("Went badly");
  const welcome = await world.postWith(room, "Close writing");
  await world.say(room, "Sam", "Pairing helped");
  expect((await press(welcome, "Signed note", "Lee", "Deploys broke twice")).onlyFor).toBe("Lee");
  await world.settled();
  const shown = () => world.postsIn(room).filter(({ onlyFor }) => !onlyFor);
  const before = JSON.stringify(shown());
  expect(before).toContain("2 people have written");
  expect((await press(welcome, "Anonymous note", "Morgan", SECRET)).onlyFor).toBe("Morgan");
  await world.settled();
  expect([model.requests, JSON.stringify(shown())]).toEqual([[], before]);
  expect(before).not.toContain("Deploys broke");

  await chat.press(welcome, "Close writing", "Sam");
  const ballot = await posted(room, /3 notes in 2 themes/);
  expect(ballot.text).toMatch(new RegExp(`Deploys broke twice · Lee\\s+- ${SECRET} · anonymous`));
  await press(ballot, "2. Pairing", "Lee");
  await press(ballot, "1. Risky deploys", "Lee");
  await press(ballot, "1. Risky deploys", "Sam");
  expect(await press(ballot, "2. Pairing", "Lee")).toMatchObject({
    text: "Your vote for **Pairing** is taken back. You are voting for **Risky deploys**.",
    onlyFor: "Lee",
  });
  expect(await press(ballot, "My votes", "Sam")).toMatchObject({
    text: "You are voting for **Risky deploys**.",
    onlyFor: "Sam",
  });
  await posted(room, /2 people have voted/);
  expect((await press(ballot, "Close voting", "Sam")).text).toMatch(/Risky deploys\*\* · 2 votes\n/);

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

  await eventually(() => expect(proposals.text).toMatch(/Lee\*\* has number 1, due/));
  await chat.press(proposals, "End", "Sam");
  expect((await posted(room, /Record:/)).text).toMatch(/rollback button · Lee[^]*Risky deploys · 2 votes/);
  const record = (await posted(room, ({ file }) => file?.name.endsWith("record.md"))).file!.text;
  for (const words of [SECRET, "Pairing helped", "Add a rollback button · Lee", "Freeze Fridays"])
    expect(record).toContain(words);
  expect(record).not.toContain("Fern");
  await world.settled();
  expect(shown().filter(({ speaker }) => ["Party", "Fern"].includes(speaker))).toHaveLength(7);
  expect([welcome.buttons, ballot.buttons, proposals.buttons]).toEqual([[], [], []]);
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
  expect(opening.text).not.toContain("] (");
  await world.say(second, "Sam", "Deploys broke again");
  await chat.press(await world.postWith(second, "Close writing"), "Close writing", "Sam");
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

/** Groups by these words, as a model would by meaning, and leaves out what has none of them. */
function sortBy({ model }: World, subjects: (prompt: string) => string[]) {
  model.script(({ fields, text }) => {
    const notes = [...text.matchAll(/<note id="(\d+)">\n(.*)/g)];
    const themes = subjects(text).map((title) => ({
      title,
      column: "",
      notes: notes.flatMap(([, id, note]) => (note.includes(title) ? Number(id) : [])),
    }));
    return fields.includes("themes") && { json: { themes } };
  });
}

const site = await startSite({ "/report": article("The deploy took ninety minutes. ".repeat(20)) });
afterAll(() => site.close());

scenario(
  "a retro holds up when people ask, chat, come late, dislike the themes and answer in their own words",
  async (world) => {
    const { model } = world;
    sortBy(world, (prompt) => [
      ...(prompt.includes("<theme ") ? ["rollback", "pager"] : []),
      "deploy",
      "pairing",
    ]);
    const actions = ["Add a rollback button", "Freeze Fridays"];
    model.script(({ fields }) => fields.join() === "actions" && { json: { actions } });
    model.script(
      ({ fields }) => fields.includes("claims") && { json: { claims: [], answer: "Sam has not." } },
    );
    model.read({
      "hasn't": { to: "host" },
      coffee: { to: "nobody" },
      "Hats off": { to: "nobody" },
      "docs are stale": { to: "personas" },
      "matters most": { to: "host", commands: ["vote 1"] },
      "in a week": { to: "host", commands: ["take action 2 in 7 days"] },
      "other one": { to: "host", commands: ["take action 1 by tomorrow"] },
      "second one": { to: "host", commands: ["take action 2 by tomorrow"] },
      "the first": { to: "host", commands: ["take action 1 Morgan:"] },
    });
    const spot = await world.open("retro sprint 42");
    const room = visit(world, spot);
    const last = () => world.postsIn(spot).at(-1)!;

    await room.press(
      "Anonymous note",
      "Morgan",
      "- no rollback for a deploy\n- see https://wiki.example/deploy",
    );
    await room.say("Lee", `This one hurt: ${site.url}/report`, "Sorry, I am getting a coffee, back in five");
    await room.say("Lee", "Hats off to Sam for all the pairing", "@Party the deploy docs are stale");
    await room.say("Sam", "@Party who hasn't written yet?");
    expect(last().text).toBe("Sam has not.");
    expect(model.requests.at(-1)!.task).toContain("under their name: Lee. Are here and have not: Sam.");
    // The reading fails on this one.
    await room.say("Sam", "@Party anyone there?");
    expect(last().text).toContain("there are notes from Lee;");

    await room.press("Close writing");
    const first = last();
    expect(first.text).toMatch(/5 notes in 2 themes[^]*This one hurt[^]*Hats off[^]*did not open.*wiki/);
    expect(first.text).not.toMatch(/coffee|hasn't|anyone|Other notes/);

    await room.say("Lee", "split theme 1");
    const ballot = last();
    expect(model.requests.at(-1)!.text).toMatch(
      /<theme number="1" title="deploy">[^]*<advice>\nsplit theme 1/,
    );
    expect([ballot.text, first.buttons]).toEqual([expect.stringContaining("5 notes in 3 themes"), []]);

    await room.say(
      "Morgan",
      "More pairing, please",
      "The pager never stopped",
      "Time for another coffee, I would say",
    );
    expect(
      world
        .postsIn(spot)
        .slice(-2)
        .map(({ text }) => text),
    ).toEqual([
      expect.stringMatching(/late note joins .*pairing[^]*More pairing, please · Morgan/),
      expect.stringMatching(/late note joins \*\*4. pager/),
    ]);
    const buttons = [...ballot.buttons];
    const slip = await room.say("Lee", "Parking is awful");
    expect(ballot.buttons).toContain("5. Other notes");
    await world.chat.remove(slip);
    await eventually(() => expect(ballot.buttons).toEqual(buttons));
    await room.press("4. pager", "Lee");
    await room.say("Sam", "Deploying matters most", "As I said, that matters most", "split theme 1");
    expect(last().text).toContain("Someone has voted");
    await room.press("Close voting");
    await world.posted(spot, /1. deploy\*\* · 1 vote[^]*4. pager\*\* · 1 vote/);

    await room.press("Propose actions");
    const proposals = last();
    const taking = await room.say("Lee", "I'll take the second one, by tomorrow");
    const { place } = (await world.roomAt(spot))!;
    const items = async () => (await world.services().memory.list(place)).filter(({ noted }) => noted);
    const [{ id }] = await items();
    for (const [words, number, text] of [
      ["That is mine, in a week", 2, actions[1]],
      ["I'll take the other one, by tomorrow", 1, actions[0]],
      ["@Party take action 2 in 3 days", 2, actions[1]],
    ] as const) {
      const before = world.postsIn(spot).length;
      await world.chat.edit(taking, words);
      await world.settled();
      expect(world.postsIn(spot).slice(before)).toMatchObject([
        { text: expect.stringContaining(`After that edit I have: ${text} (Lee, due`) },
      ]);
      expect(await items()).toMatchObject([{ id, text }]);
      expect(proposals.text.match(/Lee\*\* has number \d/g)).toEqual([`Lee** has number ${number}`]);
    }
    await room.say("Sam", "Morgan can do the first");
    expect(proposals.text).toMatch(/Morgan\*\* has number 1\.\n\*\*Lee\*\* has number 2, due/);
    await room.press("Undo");
    expect(proposals.buttons).toEqual(["I'll take 1", "Add an action", "End"]);
    await room.end();
    const record = last().file!.text;
    expect(record).toMatch(/Freeze Fridays · Lee · due[^]*nobody took\n\n- Add a rollback button\n\n/);
    expect(record).toMatch(/The pager never stopped[^]*More pairing, please/);
    expect(record).not.toContain("coffee");
  },
  { on: ["web"], env: site.env },
);

scenario(
  "a form that is refused comes back with its text, in private and unstored, and a deadline is in its setter's zone",
  async (world) => {
    const { chat } = world;
    sortBy(world, () => ["deploy", "pairing"]);
    const spot = await world.open("retro sprint 42");
    const welcome = await world.postWith(spot, "Close writing");
    async function press(...what: Parameters<typeof chat.press>) {
      const form = await chat.press(...what);
      await world.settled();
      return { form, answer: world.postsIn(spot).findLast(({ onlyFor }) => onlyFor === what[2])! };
    }

    // Slack says where a person is, and on Discord they are asked.
    if (chat.platform === "slack") {
      const { state } = chat as FakeSlack;
      state.users.get(state.userId("Priya"))!.tz = "Asia/Tokyo";
    }
    await world.say(spot, "Priya", "@Party deadline tomorrow 17:00");
    if (chat.platform === "discord") {
      const { answer } = await press(
        world.postsIn(spot).at(-1)!,
        "Set my time zone",
        "Priya",
        "Tokio, I think",
      );
      expect((await press(answer, "Edit and send again", "Priya", "Tokyo")).form?.text).toBe(
        "Tokio, I think",
      );
    }
    await world.posted(spot, /Writing closes on .*17:00 \(Asia\/Tokyo\)/);
    expect(new Date(DEADLINE.all((await world.roomAt(spot))!)[0].value).getUTCHours()).toBe(8);

    const long = `A walrus <b> & *more*\n${"and so on ".repeat(210)}`.trim();
    const sent = await press(welcome, "Anonymous note", "Morgan", long);
    expect(sent.form).toMatchObject({ title: "Anonymous note", most: 2_000 });
    // This makes a ballot that is too long for one post on Discord.
    const again = await press(
      sent.answer,
      "Anonymous note",
      "Morgan",
      `- ${"slow deploy ".repeat(155)}\n- no pairing`,
    );
    expect([again.form?.text, again.answer.text]).toEqual([long, expect.stringContaining("2 notes")]);

    await press(welcome, "Close writing", "Sam");
    const ballot = await world.posted(spot, ({ buttons }) => buttons.includes("Close voting"));
    const late = await press(welcome, "Anonymous note", "Morgan", "A zebra ate my deploy");
    expect(late.answer.text).toMatch(/writing is closed[^]*A zebra ate my deploy/);
    const shown = JSON.stringify(chat.posts.filter(({ onlyFor }) => onlyFor !== "Morgan"));
    expect(`${shown} ${await world.stored()} ${world.logs.join()}`).not.toMatch(/walrus|zebra|morgan/i);

    const signed = await press(late.answer, "Add it under my name", "Morgan", "A horse ate my deploy");
    expect(signed.form?.text).toBe("A zebra ate my deploy");
    await world.posted(spot, /late note joins \*\*1. deploy[^]*horse ate my deploy · Morgan/);
    const { text } = ballot;
    await press(ballot, "Close voting", "Sam");
    expect([ballot.text, ballot.buttons]).toEqual([text, []]);
  },
  { on: CHAT_SERVICES },
);
