import { afterAll, beforeAll, expect, test } from "vitest";
import { erasureParts } from "../../src/app/stored-kinds.ts";
import { erasePerson } from "../../src/core/erasure/person.ts";
import { Actions } from "../../src/memory/actions.ts";
import { Memory } from "../../src/memory/memory.ts";
import { ModelError } from "../../src/models/call.ts";
import { Records } from "../../src/record/records.ts";
import { temporaryStore } from "../fakes/store.ts";
import { forget, heard, newPlace, openRoom, partyOf, priya, tom } from "../memory/rooms.ts";

let store, memory, records;
beforeAll(async () => {
  store = await temporaryStore();
  memory = new Memory(store);
  records = new Records(store, memory);
});
afterAll(() => store.close());

const EMPTY = {
  language: "en",
  title: "",
  takeaways: [],
  decisions: [],
  disagreements: [],
  actions: [],
  voices: [],
};

/** A short argument, and a model that writes it up truthfully unless `draft` is changed. */
async function argument(options?) {
  const room = await openRoom(store, memory, options);
  await room.hear("Should logins move to JWTs?");
  const vex = await room.say("Vex", "A token that you **can’t revoke** is a lost key. Keep sessions.");
  const dana = await room.say("Dana", "> move to JWTs\n\nShip JWTs on Monday.");
  const decided = await room.hear("We keep sessions for BLUEHERON.");
  const taken = await room.hear("I'll write the ADR by Friday.", tom);
  const draft = {
    ...EMPTY,
    title: "Sessions or JWTs",
    takeaways: [{ text: "BLUEHERON needs revocation", sources: [vex] }],
    decisions: [
      { text: "BLUEHERON stays on sessions", quote: "We keep sessions for BLUEHERON", sources: [decided] },
    ],
    disagreements: [
      {
        topic: "When to ship",
        sides: [
          { quote: "you can't revoke", source: vex },
          { quote: "Ship JWTs", source: dana },
        ],
      },
    ],
    actions: [
      {
        text: "Write the ADR",
        quote: "I'll write the ADR",
        owner: "tom",
        due: "2027-01-08",
        sources: [taken],
      },
    ],
    voices: [{ name: "Vex", stance: "Against", lines: [{ quote: "Keep sessions.", source: vex }] }],
  };
  room.reply = () => draft;
  return Object.assign(room, { draft, seqs: { vex, dana, decided, taken } });
}

async function finish(room, { ending = "full", formatReport } = {}) {
  await room.end(ending);
  const now = await room.read();
  const step = async () =>
    records.step(await room.read(), {
      formatReport,
      countPosts: () => 1,
      zoneOf: async () => undefined,
      usage: async () => ({ calls: room.requests.length }),
    });
  const [post] = (await room.run(await step())) ?? (await room.run(await step()));
  await room.log({ type: "ended" });
  return { post, ...(await records.get(room.place, now.opened.at)) };
}

async function allStored(room) {
  const { opened } = await room.read();
  const posts = (await room.rooms.entries(room.key)).filter(
    ({ type }) => type !== "heard" && type !== "said",
  );
  return JSON.stringify([posts, await records.get(room.place, opened.at), await memory.list(room.place)]);
}

test("a record links each point, quotes each side, and gives the channel what people settled", async () => {
  const room = await argument();
  const { post, markdown, data, keepsake } = await finish(room);
  expect(post.documents).toEqual([
    { name: `${data.date}-record.md`, text: markdown },
    { name: `${data.date}-keepsake.html`, text: keepsake },
  ]);
  expect(post.text).toContain("- BLUEHERON stays on sessions ([Priya Rao](https://chat.test/7))");
  expect(post.text).toContain("- BLUEHERON needs revocation\n");
  expect(post.text).toContain("Write the ADR · owner: Tom · due: 2027-01-08");
  expect(markdown).toContain(`Vex: “you can’t revoke” ([source](${room.link(room.seqs.vex)}))`);
  expect(keepsake).toMatch(/Vex<\/h3>[^]*Against[^]*Keep sessions[^]*Clashed with.*Dana/);
  expect(data.usage).toEqual({ calls: 1 });
  expect(await memory.list(room.place)).toMatchObject([
    { type: "decision", by: "Priya Rao" },
    { type: "action" },
  ]);
  expect(await new Actions(memory).open(room.place)).toMatchObject([{ owner: tom, due: "2027-01-08" }]);
});

test("a point links each of its sources, a persona's document is listed, and the host's report is no proposal", async () => {
  const room = await argument();
  const { vex, dana } = room.seqs;
  const speaker = { code: "mary", name: "Mary", icon: "📊" };
  await room.log({
    type: "said",
    speaker,
    text: "**A: Write it**\nHere it is.",
    documents: [{ name: "brief.md", text: "# Brief" }],
  });
  await room.log({ type: "notice", text: "Tom accepted A", inTalk: true });
  await room.log({ type: "signal", name: "accept", by: { id: "U9", name: "Kim" } });
  room.draft.takeaways = [{ text: "They differ", sources: [vex, dana, vex] }];
  room.draft.decisions = [
    { text: "A it is", quote: "Tom accepted A", sources: [(await room.read()).talk.at(-1).seq] },
  ];
  const { post, markdown, keepsake, data } = await finish(room);
  expect(markdown).toContain(`They differ ([source](${room.link(vex)}), [2](${room.link(dana)}))`);
  expect(keepsake.match(/They differ.*?<\/li>/)[0].match(/<a /g)).toHaveLength(2);
  expect(post.text).toMatch(/Documents written here\W+brief\.md/);
  expect(data.proposals).toEqual([]);
  expect(data.people.at(-1)).toEqual({ id: "U9", name: "Kim" });
  expect(data.voices.at(-1).lines).toMatchObject([{ text: "Here it is." }]);
});

test("only a person decides, and only real words are quoted", async () => {
  const room = await argument();
  const { dana, decided, taken } = room.seqs;
  const alert = await room.hear("Rollback approved", { id: "B1", name: "CI", bot: true });
  room.draft.decisions = [
    { text: "Cites a persona", quote: "", sources: [dana] },
    { text: "Quotes a persona", quote: "Ship JWTs on Monday", sources: [decided] },
    { text: "Quotes a bot", quote: "Rollback approved", sources: [alert] },
    { text: "Made up", quote: "We all agreed", sources: [999] },
    { text: "Wrong id", quote: "We keep sessions", sources: [dana] },
  ];
  room.draft.actions = [{ text: "Write it", quote: "", owner: "Vex", due: "2027-02-31", sources: [taken] }];
  room.draft.voices[0].lines = [
    { quote: "Never said", source: dana },
    { quote: "Ship JWTs", source: dana },
  ];
  const { data, markdown } = await finish(room);
  expect(data.decisions).toMatchObject([{ text: "Wrong id", quote: { seq: decided } }]);
  expect(data.proposals.map(({ text }) => text)).toEqual([
    "Cites a persona",
    "Quotes a persona",
    "Quotes a bot",
  ]);
  expect(data.actions.map(({ owner, due }) => [owner, due])).toEqual([[undefined, undefined]]);
  expect(data.voices[0].lines).toMatchObject([
    { text: "A token that you can’t revoke is a lost key. Keep sessions." },
  ]);
  expect(markdown).not.toMatch(/Made up|Never said/);
});

test("headings are in the room's language", async () => {
  const room = await argument({ documentLanguage: "German" });
  Object.assign(room.draft, { language: "de", labels: [{ key: "takeaways", text: "Erkenntnisse" }] });
  const { post, markdown, keepsake } = await finish(room);
  expect(room.requests[0].task).toContain("in German");
  for (const view of [post.text, markdown, keepsake]) expect(view).toContain("Erkenntnisse");
  expect(keepsake).toContain('lang="de"');
});

test("a contrarian party hands the decision back", async () => {
  const room = await argument({ party: partyOf("club", { contrarian: true }) });
  expect((await finish(room)).post.text).toContain("The decision is yours");
  expect(room.requests[0].task).toContain("never votes");
});

test.each([
  ["at a cap", {}, /lacks takeaways.*reached its cap/, 1],
  ["offline", { offline: true }, /offline voice[^]*lacks takeaways/, 0],
])("%s, the record is made from the log and says so", async (_, options, caveat, calls) => {
  const room = await argument(options);
  room.reply = () => Promise.reject(new ModelError("cap", "This room reached its cap."));
  const { post, markdown, keepsake } = await finish(room);
  for (const view of [post.text, markdown, keepsake]) {
    expect(view).toMatch(caveat);
    expect(view).toContain("Ship JWTs on Monday.");
    expect(view).not.toMatch(/Nobody decided|JWTs Ship/);
  }
  expect(markdown).toContain("I'll write the ADR by Friday.");
  expect(room.requests).toHaveLength(calls);
});

test("a room in which nothing was said spends nothing", async () => {
  const room = await openRoom(store, memory);
  expect((await finish(room)).post.text).toContain("Nothing was discussed");
  expect(room.requests).toEqual([]);
});

test("a room too long for one prompt is read whole, and a part that fails is owned up to", async () => {
  const room = await openRoom(store, memory);
  await room.log(...Array.from({ length: 400 }, (_, n) => heard(`#${n}# ${"word ".repeat(250)}`)));
  room.reply = ({ text, task }) => {
    if (task.includes("part 2 of")) throw new Error("sk-secret");
    if (text.includes("<notes>")) return { ...EMPTY, title: "Merged" };
    const [, id, mark] = /id="(\d+)".*\n(#\d+#)/.exec(text);
    return { ...EMPTY, decisions: [{ text: mark, quote: mark, sources: [Number(id)] }] };
  };
  const { data } = await finish(room);
  expect(new Set(room.requests.flatMap(({ text }) => text.match(/#\d+#/g))).size).toBe(400);
  expect(data).toMatchObject({ title: "Merged", decisions: { length: 3 }, complete: false });
  expect(data.caveats).toEqual([expect.stringMatching(/leaves out \d+ messages.*The model failed\.$/)]);
});

test("a format's report joins every view, and its format can keep decisions out of memory", async () => {
  const room = await argument();
  const formatReport = {
    confirmsOwn: true,
    data: { items: [{ verdict: "deadlock" }] },
    caveats: ["All experts were one model"],
    sections: [{ title: "Positions", table: { header: ["Who", "Round 1"], rows: [["Vex", "A | B"]] } }],
    movements: [{ title: "Tokens", rounds: ["1", "2"], rows: [{ name: "Vex", positions: ["A", null] }] }],
  };
  const { post, data, markdown, keepsake } = await finish(room, { formatReport });
  expect(data.items).toEqual(formatReport.data.items);
  expect(post.text).toContain("All experts were one model");
  expect(markdown).toContain("| Vex | A \\| B |");
  expect(keepsake).toMatch(/<svg[^>]*Vex: A → absent/);
  expect(await memory.list(room.place)).toEqual([]);
});

test("a guest leaves no memory, and the keepsake can be left out", async () => {
  const room = await argument({ origin: "guest" });
  const { post, keepsake } = await finish(room, { ending: "no-keepsake" });
  expect([post.documents.length, keepsake]).toEqual([1, undefined]);
  expect(await memory.list(room.place)).toEqual([]);
});

test("a reopened room's record replaces the last, and remembers nothing twice or anew", async () => {
  const room = await argument();
  await finish(room);
  await forget(store, room.place, [2]);
  await room.log({ type: "reopened" });
  room.draft.title = "Second thoughts";
  room.draft.decisions[0].text = "Sessions, in other words";
  await finish(room);
  expect(await records.list(room.place)).toMatchObject([
    { title: "Second thoughts", party: "team", link: room.link(0) },
  ]);
  expect(await memory.list(room.place)).toMatchObject([{ id: 1, text: "Sessions, in other words" }]);
  expect((await records.get(room.place, (await room.read()).opened.at)).data.actions).toEqual([]);

  await forget(store, room.place, [1]);
  expect(await allStored(room)).not.toMatch(/stays on sessions|in other words/);
});

test("a record outlasts its transcript, and a private thread's is listed only there", async () => {
  const room = await argument({ place: newPlace({ privacy: "private-thread" }) });
  await finish(room);
  await room.rooms.drop(room.key);
  const [{ place, openedAt }] = await records.list(room.place);
  expect((await records.get(place, openedAt)).markdown).toContain("# Sessions or JWTs");
  expect(await records.list({ ...place, privacy: undefined })).toEqual([]);
});

test("forgotten words are struck out of the record and of its logged post", async () => {
  const room = await argument();
  await finish(room);
  await memory.add(
    room.place,
    ["Blueheron.", "needs"].map((text) => ({ type: "fact", text })),
  );
  await forget(store, room.place, [1, 3, 4]);
  const stored = await allStored(room);
  expect(stored).not.toMatch(/blueheron|stays on sessions/i);
  expect(stored).toContain("[…] needs revocation");
});

test.each(["after the record", "while the model reads"])(
  "a message deleted %s leaves no trace",
  async (when) => {
    const room = await argument();
    const remove = async () => {
      await room.erase(room.seqs.decided);
      room.reply = () => ({ ...EMPTY, actions: room.draft.actions });
      return room.draft;
    };
    if (when === "while the model reads") room.reply = remove;
    await finish(room);
    if (when === "after the record") await remove();
    const stored = await allStored(room);
    expect(stored).not.toContain("BLUEHERON");
    expect(stored).toContain("write the ADR");
    expect(stored.includes("changed or erased")).toBe(when === "after the record");
  },
);

test("an erased person leaves neither name nor words", async () => {
  const room = await argument();
  await finish(room);
  await erasePerson(erasureParts(store), priya.id);
  const record = JSON.stringify(await records.get(room.place, (await room.read()).opened.at));
  expect(record).not.toMatch(/Priya|BLUEHERON|"U1"/);
  expect(record).toContain("write the ADR");
});
