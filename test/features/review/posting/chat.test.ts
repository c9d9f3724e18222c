import { afterAll, expect } from "vitest";
import type { SeenPost } from "../../../fakes/chat.ts";
import { scenario } from "../../../scenarios/world.ts";
import { INJECTION, isOfReview, LINK, NO_LOGIN, startPull, vexFinds } from "./pull.ts";

const { gitHub, pull, env, reviews, onLines, comments } = await startPull();
afterAll(() => gitHub.close());
const POST = "Post to the pull request";

scenario(
  "a review is posted from chat only as it was shown, and once",
  async (world) => {
    const { chat, model } = world;
    const latestWith = (label: string) => chat.posts.findLast(({ buttons }) => buttons.includes(label))!;
    async function press(post: SeenPost, label: string, person = "Sam") {
      await chat.press(post, label, person);
      await world.settled();
    }
    vexFinds(model, INJECTION);
    const room = await world.open(`code-review-crew ${LINK} for Project Kestrel`);
    await press(latestWith(`${POST}…`), `${POST}…`);
    const stale = latestWith(POST);
    await world.posted(room, /exact text[^]*The id is injected/);

    pull.pushed = "second";
    pull.files[0].patch += "\n@@ -20 +21 @@\n-a\n+b";
    vexFinds(model, INJECTION, NO_LOGIN);
    await world.say(room, "Sam", `Kestrel is pushed: ${LINK}`);
    await press(stale, POST);
    expect(JSON.stringify(chat.posts)).toContain("has changed since that preview");
    expect([reviews, comments]).toEqual([[], []]);
    expect(
      model.requests.filter((request) => isOfReview(request) && request.text.includes("Kestrel")),
    ).toEqual([]);

    await press(room.opener, "End");
    await press(latestWith(`${POST}…`), `${POST}…`);
    gitHub.token.losesAnswer = true;
    await press(latestWith(POST), POST);
    await press(await world.posted(room, /GitHub was busy/), "Try again", "Priya");
    await world.posted(room, /Priya pressed/);
    await press(latestWith(POST), POST);
    expect([reviews.length, onLines.length, comments.length, gitHub.violations]).toEqual([1, 2, 1, []]);
    const shown = chat.posts.map(({ text }) => text).join("\n");
    for (const { body } of [...onLines, ...comments])
      expect(shown).toContain(body.replace(/^<!--.*-->\n/, ""));

    await world.restart({ PARTY_GITHUB_POST_REPOS: "" });
    expect(JSON.stringify(await world.answer(room, "post"))).toContain("PARTY_GITHUB_POST_REPOS");
  },
  { env: { ...env, PARTY_GITHUB_POST_REPOS: "acme/*" }, on: ["web"] },
);
