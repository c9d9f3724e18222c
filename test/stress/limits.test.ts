import { execFileSync } from "node:child_process";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Disk } from "../../src/cast/disk.ts";
import { readSkill } from "../../src/cast/skills.ts";
import { repositoryFiles } from "../../src/features/audit/repository.ts";
import { withAnonymousNote } from "../../src/features/retro/notes.ts";
import { catalogOf, table } from "../cast/files.ts";
import { askIn } from "../cli/ask-in.ts";
import { folderFor } from "../cli/command.ts";
import { writeFiles } from "../fakes/agents/agents.ts";
import type { FakeFile } from "../fakes/chat.ts";
import { startFakeModel } from "../fakes/model/model.ts";
import { workbook } from "../features/focus/workbook.ts";
import { scenario } from "../scenarios/world.ts";

// The limits that no test beside their own code tries at the edge and just past it.

const MB = 1_000_000;
const sized = (name: string, size: number): FakeFile[] => [{ name, bytes: Buffer.alloc(size, "a") }];
const several = (count: number, name: string) =>
  Array.from({ length: count }, (_, index) => ({ name: `${index}${name}`, bytes: "a" }));
const newFile = (index: number) =>
  `--- /dev/null\n+++ b/f${index}.js\n@@ -0,0 +1,620 @@\n${`+${"a ".repeat(49)}\n`.repeat(620)}`;

const padded = (name: string, start: string, size: number): FakeFile[] => [
  { name, bytes: start.padEnd(size) },
];
const card = JSON.stringify({
  spec: "chara_card_v2",
  spec_version: "2.0",
  data: { name: "Edge", description: "Terse." },
});
const group = (count: number) => {
  const codes = Array.from({ length: count }, (_, index) => `m${index}`);
  const members = codes.map(
    (code) => `[[party_members]]\ncode = "${code}"\nname = "N${code}"\npersona = "Terse."\n`,
  );
  return [
    {
      name: "a.toml",
      bytes: `${members.join("")}[[party_groups]]\nid = "big"\nname = "Big"\nmembers = ${JSON.stringify(codes)}`,
    },
  ];
};
const memlog = (count: number) => [
  {
    name: "a.md",
    bytes: `---\n---\n${Array.from({ length: count }, (_, index) => `- (fact) number ${index}\n`).join("")}`,
  },
];
const twoPdfsAnd = (size: number) => [
  ...sized("a.pdf", 10 * MB),
  ...sized("b.pdf", 10 * MB),
  ...sized("c.png", size),
];

const PAST_THE_EDGE: [words: string, files: FakeFile[], answer: RegExp][] = [
  ["with Vex", sized("a.txt", 2 * MB + 1), /limit of 2 MB/],
  ["with Vex", sized("a.png", 7.5 * MB + 1), /limit of 7.5 MB/],
  ["with Vex", sized("a.pdf", 10 * MB + 1), /limit of 10 MB/],
  ["import", sized("a.json", 2 ** 20 + 1), /over 1 MB/],
  ["import", sized("a.png", 7.5 * 2 ** 20 + 1), /over 7.5 MB/],
  ["import", [{ name: "a.md", bytes: `---\n---\n${"- (fact) a\n".repeat(5_001)}` }], /over 5,000 entries/],
  ["focus", sized("a.csv", 20 * 2 ** 20 + 1), /20 MB/],
  ["focus", [{ name: "a.xlsx", bytes: workbook([""], { statedSize: 150 * MB + 1 }) }], /unpacks to more/],
  ["focus", sized("a.md", 150_001), /150 KB/],
  [
    "code-review-crew",
    [{ name: "a.diff", bytes: Array.from({ length: 31 }, (_, index) => newFile(index)).join("") }],
    /more code than 30 prompts/,
  ],
  ["import", group(51), /more than 50 entries/],
  ["meeting --rounds 11 Shall we ship?", [], /--rounds takes.* to 10/],
  ["audit --rounds 21 payments", [], /--rounds takes.* to 20/],
  [`remember ${"a".repeat(2_001)}`, [], /2,000 characters/],
  [`schedule team every Monday at 9:00 UTC : ${"a".repeat(2_001)}`, [], /2,000 characters/],
  [`settings rule ${"a".repeat(501)}`, [], /500 characters/],
];

/** `answer` is a post that shows that it was taken; without one, a persona must speak. */
const AT_THE_EDGE: [words: string, files: FakeFile[], answer?: RegExp][] = [
  ["with Vex: this?", sized("a.txt", 2 * MB)],
  ["with Vex: this?", sized("a.png", 7.5 * MB)],
  ["with Vex: this?", sized("a.pdf", 10 * MB)],
  ["with Vex: these?", twoPdfsAnd(5 * MB)],
  ["with Vex: these?", [0, 1, 2, 3, 4].flatMap((index) => sized(`${index}.txt`, 2 * MB))],
  ["with Vex: these?", several(10, ".txt")],
  [`with Vex: ${"a ".repeat(99_990)}`, []],
  ["import", padded("a.json", card, 2 ** 20), /Imported/],
  ["import", group(50), /Imported/],
  ["import", memlog(5_000), /5,000/],
  ["meeting --rounds 10 Shall we ship?", [], /./],
  [`remember ${"a".repeat(2_000)}`, [], /./],
  [`schedule team every Monday at 9:00 UTC : ${"a".repeat(2_000)}`, [], /Monday/],
  [`settings rule ${"a".repeat(500)}`, [], /./],
];

scenario(
  "a bot with 256 MB of heap takes what is just within each limit",
  async (world) => {
    const { chat, posted } = world;
    for (const [words, files, answer] of AT_THE_EDGE) {
      const spot = { channel: await chat.channel() };
      await chat.command(spot, "Morgan", words, files);
      await posted(spot, answer ?? (({ speaker }) => speaker === "Vex"));
      expect(
        world
          .postsIn(spot)
          .map(({ text }) => text)
          .join(),
      ).not.toMatch(/left out|not imported|characters|--rounds takes|at most/);
    }
  },
  { on: ["web"], process: true, env: { NODE_OPTIONS: "--max-old-space-size=256" } },
);

scenario(
  "a bot with 200 MB of heap refuses what is just past each limit, spends nothing on it, and stays healthy",
  async (world) => {
    const { chat, model, posted } = world;
    for (const [words, files, answer] of PAST_THE_EDGE) {
      const spot = { channel: await chat.channel() };
      await chat.command(spot, "Morgan", words, files);
      await posted(spot, answer);
    }
    const spot = { channel: await chat.channel() };
    await expect(chat.command(spot, "Sam", "with Vex", twoPdfsAnd(5 * MB + 1))).rejects.toThrow("25 MB");
    await expect(chat.command(spot, "Sam", "with Vex", several(11, ".txt"))).rejects.toThrow("10 files");
    for (let count = 0; count <= 20; count++) {
      await world.answer(spot, `schedule team every Monday at 9:00 UTC : topic ${count}`);
      await world.answer(spot, `settings rule Rule ${count}`, "Morgan");
    }
    expect(world.postsIn(spot).flatMap(({ text }) => /holds 20 \w+/.exec(text) ?? [])).toEqual([
      "holds 20 schedules",
      "holds 20 rules",
    ]);
    expect(model.requests).toEqual([]);

    // What the host and a persona repeat of a file is cut, so that one import cannot fill a channel.
    const long = "a".repeat(200_000);
    const cast = `[[party_members]]\ncode = "b"\nname = "B${long}"\nicon = "${long}"\ngreeting = "${long}"\n[[party_groups]]\nid = "c"\nname = "${long}"\nmembers = ["b"]`;
    const quiet = { channel: await chat.channel() };
    await chat.command(quiet, "Sam", "import", [{ name: "a.toml", bytes: cast }]);
    expect((await posted(quiet, /Imported/)).text.length).toBeLessThan(400);

    // A topic is in every prompt, so the longest that is taken must leave room for the talk.
    const room = await world.begin("with Vex", quiet);
    await expect(chat.say(room, "Sam", "字".repeat(66_667))).rejects.toThrow("200 kB");
    await chat.say(room, "Sam", `${"字".repeat(66_665)}, ok?`);
    await posted(room, ({ speaker }) => speaker === "Vex");
    await chat.say(room, "Sam", "@Vex still there?");
    await model.waitFor(({ text }) => text.includes("字, ok?") && text.includes("still there?"));

    const url = /"url":"(http:[^"]+)"/.exec(world.logs.join(""))![1];
    expect(await (await fetch(`${url}/healthz`)).json()).toEqual({
      ok: true,
      store: true,
      platforms: { web: true },
    });
    expect(await (await fetch(`${url}/metrics`)).text()).toMatch(/^partyline_output_tokens_total [1-9]/m);
  },
  { on: ["web"], process: true, env: { NODE_OPTIONS: "--max-old-space-size=200", PARTY_OPS_PORT: "0" } },
);

test("the terminal's limits", async (context) => {
  const model = await startFakeModel();
  context.onTestFinished(() => model.close());
  const files = Object.fromEntries(several(21, ".toml").map(({ name, bytes }) => [name, bytes]));
  const folder = folderFor(context, { ...files, "brief.md": "a".repeat(20_001) });
  const file = Object.keys(files).map((name) => join(folder, name));
  const answer = async (words: string[], options = {}) =>
    (await askIn(folder, model.env, words, options)).output;
  expect(await answer(["a".repeat(200_001)])).toContain("200 kB");
  expect(await answer([`with Vex: ${"a".repeat(199_990)}`])).not.toContain("200 kB");
  expect(await answer(["import"], { file: file.slice(1) })).not.toContain("at most 20 files");
  expect(await answer(["import"], { file })).toContain("at most 20 files");
  expect(await answer(["audit", "--brief", join(folder, "brief.md"), "payments"])).toContain(
    "20,000 characters",
  );
  writeFiles(folder, { "brief.md": "a".repeat(20_000) });
  const atTheEdge = ["audit", "--rounds", "20", "--brief", join(folder, "brief.md"), "payments"];
  expect(await answer(atTheEdge)).not.toMatch(/20,000 characters|--rounds takes/);
  expect(await answer(["with Vex: these?"], { file })).toMatch(/20\.toml is left out. Send at most 20 files/);
  expect(await answer(["with Vex: these?"], { file: file.slice(1) })).not.toContain("left out");
  for (const path of file) truncateSync(path, 0.5 * MB);
  expect(await answer(["with Vex: these?"], { file: file.slice(1) })).not.toContain("left out");
  truncateSync(file[1], 0.5 * MB + 1);
  expect(await answer(["with Vex: these?"], { file: file.slice(1) })).toContain(
    "text, and one message takes 10 MB",
  );
  // A device states no size, and has no end.
  expect(await answer(["with Vex: this?"], { file: ["/dev/zero"] })).toContain("too large to read");
});

test("a repository of more than 1 GB or 50,000 files is refused before it is copied", async (context) => {
  const folder = folderFor(context, { sparse: "" });
  truncateSync(join(folder, "sparse"), 1_000 * MB + 1);
  await expect(repositoryFiles(folder)).rejects.toThrow("1 GB");
  truncateSync(join(folder, "sparse"), 1_000 * MB);
  await expect(repositoryFiles(folder)).resolves.toBeDefined();

  // Git's index can list files that are not on the disk.
  const listed = folderFor(context);
  const git = (words: string[], input = "") =>
    execFileSync("git", ["-C", listed, ...words], { input, stdio: "pipe" });
  git(["init"]);
  const names = Array.from({ length: 50_001 }, (_, index) => `100644 ${"1".repeat(40)}\tf${1e5 + index}\n`);
  git(["update-index", "--index-info"], names.join(""));
  await expect(repositoryFiles(listed)).rejects.toThrow("50,000 files");
  git(["update-index", "--force-remove", "f100000"]);
  await expect(repositoryFiles(listed)).resolves.toBeDefined();
});

test("facts from files may total 100 kB", async () => {
  const party = table("workflow", { persistent_facts: ["file:a.txt", "file:b.txt"] });
  const problemsWith = async (size: number) =>
    (await catalogOf({ "party.toml": party, "a.txt": "a".repeat(50_000), "b.txt": "b".repeat(size) }))
      .problems;
  expect(await problemsWith(50_000)).toEqual([]);
  expect(await problemsWith(50_001)).toMatchObject([{ message: expect.stringContaining("100 kB") }]);
});

test("a skill is read up to 120,000 characters", async (context) => {
  const folder = folderFor(context);
  writeFiles(folder, { "SKILL.md": "s", "a.md": "a".repeat(120_000), "b.md": "b".repeat(119_000) });
  expect(await readSkill(new Disk(), folder)[0].instructions()).toMatch(
    /a\.md\n\n\(Left out.*\n\n# File: b\.md\n\nb{119000}$/,
  );
});

test("a retro takes 500 anonymous notes of 2,000 characters", () => {
  const withNotes = (count: number) =>
    ({ results: new Map([["retro/box", { value: Array(count).fill("a") }]]) }) as never;
  expect(withAnonymousNote(withNotes(499), "a".repeat(2_000)).value).toHaveLength(500);
  expect(() => withAnonymousNote(withNotes(500), "a")).toThrow("500 notes");
  expect(() => withAnonymousNote(withNotes(0), "a".repeat(2_001))).toThrow("2,000 characters");
});
