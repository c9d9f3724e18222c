import { expect } from "vitest";
import { DAY_MS, dayOf, showDay } from "../../src/base/time.ts";
import { holdBack } from "../fakes/model/model.ts";
import { eventually } from "../scenarios/world.ts";
import { button, expectAccessible, feed, inBrowser, textBox, visit, write } from "./browser.ts";

const general = { platform: "web", workspace: "local", channel: "general" };
const DUE = dayOf(Date.now() + 30 * DAY_MS);
const DIFF = [
  "diff --git a/docs/pay.md b/docs/pay.md",
  "--- a/docs/pay.md",
  "+++ b/docs/pay.md",
  "@@ -1,3 +1,3 @@",
  " ```",
  "- charge(cents)",
  "+ charge(dollars)",
  " ```",
].join("\n");

const title = (page, name) => page.getByRole("heading", { level: 1, name, exact: true }).waitFor();
const go = (page, hash) => page.evaluate((to) => (location.hash = to), hash);
const file = (name, buffer = Buffer.from("words")) => ({ name, mimeType: "text/plain", buffer });
const attach = (page, ...files) => page.locator("input[type=file]").setInputFiles(files);
async function pick(page, name) {
  await button(page, /pick another party/).click();
  await page.getByRole("dialog").getByRole("button", { name }).click();
}

inBrowser("the web room, off the script", () => {
  visit("opens the party under the box on any topic, and names the room for it", async ({ page, world }) => {
    for (const topic of ["Should we move to @tanstack/query?", "Multi-tenancy"]) {
      await write(page, topic);
      await title(page, `The Team: ${topic}`);
      await go(page, "#/general");
      await title(page, "#general");
    }
    await write(page, "help");
    await title(page, "help");
    await page.getByPlaceholder("Type a topic").waitFor();
    await write(page, "Monolith or services?");
    await feed(page).getByText("Amelia", { exact: true }).waitFor();
    await go(page, "#/general");
    await title(page, "#general");
    await write(page, `Is this safe?\n${DIFF}\n\nIt ships **today**.`);
    await title(page, "The Team: Is this safe? It ships **today**. (changes to pay.md)");
    const pasted = feed(page).getByRole("article").first();
    expect(await pasted.locator("pre").allInnerTexts()).toEqual([`${DIFF}\n`]);
    expect(await pasted.locator(".hljs-addition").textContent()).toBe("+ charge(dollars)");
    expect(await pasted.locator("li, strong").allTextContents()).toEqual(["today"]);

    await go(page, "#/general");
    await title(page, "#general");
    await pick(page, /^Anti-Consensus Club/);
    await write(page, "@types/node is pinned for good");
    await title(page, "Anti-Consensus Club: @types/node is pinned for good");
    await world.settled();
    await button(page, "Edit message").press("Enter");
    await page.getByRole("dialog").getByRole("textbox").fill("meeting on Mondays is settled");
    await button(page, "Save").click();
    await title(page, "Anti-Consensus Club: meeting on Mondays is settled");
    const room = await world.roomAt({ channel: "general", thread: page.url().split("/").at(-1) });
    expect(room.talk[0].text).toBe("meeting on Mondays is settled");
  });

  visit("loses nothing that was typed, picked or attached", async ({ page, world }) => {
    await textBox(page).waitFor();
    await page.evaluate(() => {
      const dataTransfer = new DataTransfer();
      for (const [name, size] of [
        ["a.txt", 5],
        ["film.mov", 30e6],
        ["b.png", 5],
      ])
        dataTransfer.items.add(new File([new Uint8Array(size)], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    });
    const attached = page.getByRole("list", { name: "Attached files" }).getByRole("listitem");
    await page
      .getByRole("alert")
      .getByText(/^film\.mov is not attached/)
      .waitFor();
    expect(await attached.allTextContents()).toEqual(["a.txt", "b.png"]);

    await write(page, "/pary list");
    await page.getByRole("alert").getByText("/pary is no command").waitFor();
    await write(page, "/party code-reviw-crew is it safe?");
    await feed(page).getByText("Did you mean").waitFor();
    await eventually(async () =>
      expect(await textBox(page).inputValue()).toBe("/party code-reviw-crew is it safe?"),
    );
    expect(await attached.count()).toBe(2);

    await button(page, "Remove a.txt").click();
    await button(page, "Remove b.png").click();
    const party = `[[workflow.party_groups]]\nid = "pit"\nname = "The Pit"\nmembers = ["Vex", "Mary"]`;
    await attach(page, file("pit.toml", Buffer.from(party)));
    await write(page, "/party import");
    await pick(page, /^The Pit/);
    await attach(page, file("plan.txt"));
    await textBox(page).fill("half a thought");
    await go(page, `#/${await world.chat.channel()}`);
    await title(page, "#channel-1");
    expect([await textBox(page).inputValue(), await attached.count()]).toEqual(["", 0]);
    await go(page, "#/general");
    await button(page, "Remove plan.txt").waitFor();
    await page.reload();
    await button(page, "The Pit: pick another party").waitFor();
    await page.getByText("plan.txt did not outlast the reload").waitFor();
    expect(await textBox(page).inputValue()).toBe("half a thought");

    await world.answer({ channel: "general" }, "list", "Lee");
    await write(page, "/party delete pit");
    await feed(page)
      .getByRole("button", { name: /^Delete/ })
      .click();
    await button(page, "The Team: pick another party").waitFor();
    const announced = await page.getByRole("log").textContent();
    expect(announced).toContain("The Pit");
    expect(announced).not.toContain("Winston");
  });

  visit(
    "shows a wait, an end, what is remembered and what a deletion takes, by touch",
    async ({ page, world }) => {
      const sign = page.locator(".thinking");
      const [reading, record] = [holdBack(), holdBack()];
      world.model.read(() => ({ hold: reading }));
      await page.clock.install();
      await write(page, "Monolith or services?");
      await sign.waitFor();
      reading.release();
      await title(page, "The Team: Monolith or services?");
      const thread = { channel: "general", thread: page.url().split("/").at(-1) };
      await world.say(thread, "Lee", "@Party decide we keep the monolith");
      for (const words of [
        `action Lee: draws the modules by ${DUE}`,
        "action Lee: books a room",
        "remember We are six",
      ])
        await world.say(thread, "Sam", `@Party ${words}`);
      await sign.waitFor({ state: "detached" });

      const edit = feed(page).getByRole("article").first().getByLabel("Edit message");
      expect(await edit.evaluate((element) => getComputedStyle(element.parentElement).opacity)).toBe("1");
      await edit.tap();
      await button(page, "Cancel").tap();

      world.model.script(() => ({ hold: record }));
      await button(page, "End").tap();
      await sign.waitFor();
      await page.reload();
      await page.clock.fastForward(60_000);
      await page.getByText("its record is being written").waitFor();
      await sign.waitFor();
      record.release();
      await page.getByRole("status").getByText("This room has ended. To carry on, press Reopen").waitFor();
      await sign.waitFor({ state: "detached" });

      await button(page, "Memory").tap();
      await button(page, "Done: books a room").tap();
      await page.locator("s", { hasText: "books a room" }).waitFor();
      const listed = (name) => page.getByRole("region", { name }).getByRole("listitem").allTextContents();
      expect(await listed("Action items")).toEqual([
        `draws the modulesOwner: LeeDue ${showDay(DUE)}SourceDone`,
        "books a roomDoneOwner: LeeNo dateSource",
      ]);
      expect(await listed("Decisions")).toEqual([
        expect.stringMatching(/^we keep the monolithLee\d+ \w+ 20\d\d/),
      ]);
      expect(await listed("Facts")).toEqual([expect.stringMatching(/^We are sixSam/)]);
      await expectAccessible(page, "commitments");
      await button(page, "Close").tap();

      await button(page, "Reopen").tap();
      await page.getByText("This room has ended").waitFor({ state: "detached" });
      await button(page, "Delete thread").tap();
      const dialog = page.getByRole("dialog");
      await dialog.getByText("we keep the monolith").waitFor();
      expect(await dialog.textContent()).toContain(
        "messages, files, record, 1 decision, 2 action items and 1 other thing",
      );
      await button(page, "Delete").tap();
      await eventually(async () => expect(await world.services().memory.list(general)).toEqual([]));
    },
    { hasTouch: true },
  );
});
