import { join } from "node:path";
import type { Page } from "playwright-core";
import { button, feed, inBrowser, visit, write } from "../browser/browser.ts";
import { ROOT } from "../cli/command.ts";
import { keepsakeIn } from "../fakes/chat.ts";
import { callWebRoom } from "../fakes/web.ts";
import { answersOf, CARDS, giveAtOnce, giveInOrder } from "../replay/recording.ts";
import { play } from "../replay/scene.ts";
import { chat } from "../replay/scenes/chat.ts";
import { thermostat } from "../replay/scenes/thermostat.ts";

const save = (page: Page, name: string) => page.screenshot({ path: join(ROOT, "docs/images", name) });

inBrowser("the manual's screenshots", () => {
  visit("a decision in the web room", async ({ page, world, address }) => {
    giveAtOnce(world, answersOf("thermostat"));
    await callWebRoom(address, "PUT", "/name", { name: "Sam" });
    await page.setViewportSize({ width: 1120, height: 1430 });
    await page.reload();
    await write(page, thermostat.opens);
    await feed(page).getByText("Where this stands").waitFor();
    await button(page, "Stop").waitFor({ state: "detached" });
    await world.settled();
    await save(page, "room.png");
  });

  visit(
    "a keepsake",
    async ({ page, world }) => {
      await Promise.all([giveInOrder(world, answersOf("chat")), play(chat, world.chat, world.settled)]);
      await page.goto("about:blank");
      await page.setViewportSize({ width: 860, height: 1342 });
      await page.setContent(world.chat.posts.map(keepsakeIn).find(Boolean)!.text);
      await save(page, "keepsake.png");
    },
    { env: { PARTY_PATH: CARDS } },
  );
});
