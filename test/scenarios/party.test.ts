import { expect } from "vitest";
import { keepsakeIn } from "../fakes/chat.ts";
import { scenario } from "./world.ts";

const CREW = ["Boundary", "Dana", "Grumbal", "Vex", "Yui"];

scenario("a party from its opener to its keepsake", async (world) => {
  const { model, chat, turnsIn } = world;
  const room = await world.open("code-review-crew should logins move to JWTs?");
  for (const word of [...CREW, "AI"]) expect(room.opener.text).toContain(word);
  expect(room.opener.text).not.toMatch(/subagent|Memory/);
  expect(room.opener.buttons).toEqual(["More", "End"]);
  expect(chat.acknowledged).not.toEqual([]);

  // Five views formed apart, and then two who have heard them all.
  const opening = turnsIn(room).slice(0, 5);
  expect(opening.map(({ speaker }) => speaker).sort()).toEqual(CREW);
  expect(new Set(opening.map(({ icon }) => icon)).size).toBe(5);
  expect(model.requests).toHaveLength(7);
  for (const { text } of opening) {
    expect(model.requests.map((request) => request.text.includes(text))).toEqual([
      false,
      false,
      false,
      false,
      false,
      true,
      true,
    ]);
  }

  await world.say(room, "Lee", "@Vex take that apart");
  expect(model.requests.slice(7).map(({ speakers }) => speakers)).toEqual([["Vex"]]);
  expect(
    turnsIn(room)
      .slice(7)
      .map(({ speaker }) => speaker),
  ).toEqual(["Vex"]);

  await world.say(room, "Sam", "@Party switch anti-consensus-club");
  const splinter = model.requests.find(({ speakers }) => speakers[0] === "Splinter")!;
  for (const words of ["move to JWTs", opening[0].text, "take that apart"])
    expect(splinter.text).toContain(words);
  expect(
    turnsIn(room)
      .slice(8, 12)
      .map(({ speaker }) => speaker)
      .sort(),
  ).toEqual(["Killjoy", "Level", "Splinter", "Wildcard"]);

  await chat.press(room.opener, "End", "Sam");
  const closing = await world.posted(room, keepsakeIn);
  const keepsake = keepsakeIn(closing)!;
  expect(closing.text).toContain("Record");
  expect(closing.text).not.toContain("Nobody decided");
  expect([closing.files!.length, closing.unfurls]).toEqual([2, false]);
  expect(keepsake.name).toMatch(/^\d{4}-\d\d-\d\d/);
  expect(keepsake.text).toContain("Splinter");
  expect((await world.posted(room, ({ file }) => file?.name.endsWith(".md"))).file!.text).toContain(
    "Grumbal",
  );
});
