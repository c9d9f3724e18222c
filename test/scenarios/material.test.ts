import { expect } from "vitest";
import { PNG } from "../material/samples.ts";
import { eventually, scenario, voicesOf } from "./world.ts";

scenario("a long paste reaches the prompt whole", async (world) => {
  const room = await world.open("with Vex");
  const paste = `${"    if (a < b && c > d) retry();\n".repeat(106)}\tthe point is here`;
  await world.say(room, "Sam", `look:\n${paste}`);
  expect(voicesOf(world)[0].text).toContain(paste);
});

scenario(
  "text, images and PDFs are read; a file that cannot be is named and breaks nothing",
  async (world) => {
    const room = await world.open("with Vex");
    const kindsIn = (request: (typeof world.model.requests)[number]) =>
      request.body.messages[0].content.map(({ type }) => type).filter((type) => type !== "text");
    world.model.script(
      (request) =>
        kindsIn(request).includes("document") && {
          error: { status: 400, message: "The PDF specified is password protected." },
        },
    );
    const files = [
      { name: "notes.txt", bytes: "\ufeffthe ferry leaves at nine" },
      { name: "chart.png", bytes: PNG },
      { name: "locked.pdf", bytes: "%PDF-1.4 locked" },
      { name: "archive.zip", bytes: Buffer.from([0x50, 0x4b, 0xff, 0xfe]) },
      { name: "huge.log", bytes: "x".repeat(2_000_001) },
      { name: "long.log", bytes: "a line of the log\n".repeat(30_000) },
    ];
    await world.say(room, "Sam", "thoughts?", { files });
    await world.say(room, "Sam", "and now?");

    const notices = world
      .postsIn(room)
      .filter(({ speaker }) => speaker === "Party")
      .map(({ text }) => text)
      .join("\n");
    for (const name of ["locked.pdf", "archive.zip", "huge.log", "long.log"])
      expect(notices.split(name), name).toHaveLength(2);
    expect(world.turnsIn(room)).toHaveLength(2);
    expect(kindsIn(voicesOf(world)[0])).toEqual(["image", "document"]);
    expect(kindsIn(voicesOf(world).at(-1)!)).toEqual(["image"]);
    expect(voicesOf(world).at(-1)!.text).toContain("the ferry leaves at nine");
  },
);

scenario("edits and deletions carry into the log, and off the disk", async (world) => {
  const { chat } = world;
  world.model.once("Use the xylophone pattern.");
  const room = await world.open("with Vex which pattern?");
  const secret = await world.say(room, "Sam", "<@Lee> the password is hunter2000");
  const typo = await world.say(room, "Sam", "<@Lee> launch is in Febtember");
  await chat.remove(secret);
  await chat.edit(typo, "launch is in March");
  await chat.remove(world.turnsIn(room)[0].id);
  await eventually(() => expect(world.disk()).not.toMatch(/hunter2000|Febtember|xylophone/));

  await world.say(room, "Sam", "@Vex so?");
  expect(voicesOf(world)).toHaveLength(2);
  expect(voicesOf(world)[1].text).toContain("launch is in March");
  expect(voicesOf(world)[1].text).not.toMatch(/hunter2000|Febtember|xylophone/);

  await chat.destroy(room);
  await eventually(() => expect(world.disk()).not.toContain("launch is in March"));
});
