import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { holdBack } from "../fakes/model/model.ts";
import { eventually } from "../scenarios/world.ts";
import { button, expectAccessible, feed, inBrowser, PHONE, textBox, visit, write } from "./browser.ts";

const OFFLINE = { ANTHROPIC_API_KEY: "", ANTHROPIC_BASE_URL: "" };
const RICH = [
  "**No.** A token that nobody can revoke is a spare key under the mat:",
  "```ts\nconst session = await verify(token, { maxAge: 900 }); // who revokes this?\n```",
  "| Option | Revocation |\n|---|--:|\n| Sessions | at once |\n| JWTs | 15 min |",
  'And <img src="/picture" onerror="throw 1"> ![a](/picture) [b](javascript:void(0)) stay text.',
].join("\n\n");

inBrowser("the web room in a browser", () => {
  visit("speaks the channel's language as soon as it is set", async ({ page }) => {
    await write(page, "/party settings language 中文");
    await page.getByPlaceholder("输入话题，开一个房间").waitFor();
    await page.reload();
    await page.getByText("五位评审者").waitFor();
    await page.locator('html[lang="zh"]').waitFor();
    await expectAccessible(page, "chinese");
  });

  visit(
    "takes a newcomer with no key from a party to its record and keepsake",
    async ({ page }) => {
      await button(page, /^Code Review Crew/).click();
      await button(page, "Offline voice").waitFor();
      await button(page, "Offline voice").click();
      await page.getByRole("dialog").getByText("node bin/partyline.js setup").waitFor();
      await button(page, "Close").click();
      expect(page.url()).not.toContain("token");
      await expectAccessible(page, "welcome");
      await write(page, "Should logins move to JWTs?");
      await page.getByRole("heading", { name: /Code Review Crew: Should logins/ }).waitFor();
      await feed(page).getByText("Dana", { exact: true }).first().waitFor();

      await button(page, "End").click();
      await button(page, /^View .*\.html$/).waitFor();
      await expectAccessible(page, "ended");
      await button(page, /^View .*\.html$/).click();
      const keepsake = page.frameLocator("iframe").locator("body");
      await keepsake.getByText("Vex").first().waitFor();
      expect(await keepsake.evaluate(() => origin)).toBe("null");
      await expectAccessible(page, "keepsake");
      const [source] = await Promise.all([
        page.waitForEvent("popup"),
        keepsake.getByRole("link").first().click(),
      ]);
      await source.locator(".marked").waitFor();
      await source.close();
      await button(page, "Close").click();

      await button(page, "Records").click();
      const dialog = page.getByRole("dialog");
      const download = page.waitForEvent("download");
      await dialog.getByRole("link", { name: /^Download .*\.md$/ }).click();
      expect(readFileSync(await (await download).path(), "utf8")).toMatch(/offline/i);
      await expectAccessible(page, "records");
      await dialog.getByRole("button", { name: /^View .*\.md$/ }).click();
      await dialog
        .getByText(/offline/i)
        .first()
        .waitFor();
      await expectAccessible(page, "record");
    },
    { env: OFFLINE },
  );

  visit("lists what features keep in the warning before a channel is deleted", async ({ page, address }) => {
    await button(page, "New channel").click();
    await page.getByRole("dialog").getByRole("textbox").fill("pricing");
    await page.keyboard.press("Enter");
    await button(page, "Delete channel").click();
    expect(await page.getByRole("dialog").textContent()).toContain("messages, memory, records and schedules");
    expect(await (await fetch(address)).text()).toMatch(/<noscript>[^<]*JavaScript/);
  });

  visit("streams a turn, announces it once finished, and renders it safely", async ({ page, world }) => {
    const rest = holdBack();
    world.model.once({
      chunks: [`${RICH}\n\nSo tell me, before anything else ships, `, rest, "who rotates the key?"],
    });
    await textBox(page).pressSequentially("@ve");
    await page.getByRole("option", { name: /Vex/ }).waitFor();
    await page.keyboard.press("Enter");
    expect(await textBox(page).inputValue()).toBe("@Vex ");
    await page.keyboard.type("JWTs?\n");

    const announced = page.getByRole("log");
    await page.locator(".draft", { hasText: "spare key" }).waitFor();
    expect(await announced.textContent()).toBe("");
    await button(page, "Stop").waitFor();
    rest.release();
    await announced.getByText(/^Vex: No\. A token[^]*rotates the key/).waitFor();
    expect(await page.locator(".draft").count()).toBe(0);
    expect(await feed(page).locator(".hljs-keyword").first().textContent()).toBe("const");
    expect(await feed(page).locator(".markdown :is(img, [href^=javascript])").count()).toBe(0);
    await page.getByText(/^\$0\.\d*[1-9]\d* so far$/).waitFor();

    await textBox(page).pressSequentially("@");
    await expectAccessible(page, "thread");
  });

  visit("completes commands, and shows and forgets what the channel remembers", async ({ page, world }) => {
    await textBox(page).pressSequentially("/p");
    await page.keyboard.press("Tab");
    await page.keyboard.type("remem");
    await page.getByRole("option", { name: /^remember/ }).waitFor();
    await page.keyboard.press("ArrowDown");
    await page.keyboard.type("\nWe ship on Thursdays\n");
    await feed(page).getByText("Only you can see this").waitFor();

    await button(page, "Memory").click();
    await button(page, "Forget: We ship on Thursdays").waitFor();
    await expectAccessible(page, "memory");
    await button(page, "Forget: We ship on Thursdays").click();
    await page.getByText("Nothing is remembered yet.").waitFor();
    expect(world.disk()).not.toContain("Thursdays");
    await page.keyboard.press("Escape");
    expect(await page.evaluate(() => document.activeElement.textContent)).toBe("Memory");
  });

  visit("sends dropped and picked files, and edits and deletes a message", async ({ page, world }) => {
    await button(page, "Guest: change your name").click();
    await page.keyboard.type("Zoë\n");
    await button(page, "Zoë: change your name").waitFor();
    await page.evaluate(() => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(["dropped naïvely"], "plan.txt"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    });
    await button(page, "Remove plan.txt").waitFor();
    const picked = { name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("picked with care") };
    await page.locator("input[type=file]").setInputFiles(picked);
    await write(page, "Read these");
    const { text } = await world.model.waitFor();
    for (const words of ["dropped naïvely", "picked with care", "Zoë"]) expect(text).toContain(words);

    await feed(page).getByText("Amelia", { exact: true }).first().waitFor();
    await write(page, "// codename heron");
    await feed(page).getByText("codename heron").waitFor();
    await button(page, "Edit message").press("Enter");
    await page.getByRole("dialog").getByRole("textbox").fill("// codename ibis");
    await expectAccessible(page, "form");
    await button(page, "Save").click();
    await feed(page)
      .getByRole("article")
      .filter({ hasText: "codename ibis" })
      .getByLabel("Delete message")
      .press("Enter");
    await button(page, "Delete").click();
    await feed(page).getByText("This message was deleted.").waitFor();
    await eventually(() => expect(world.disk()).not.toContain("codename"));
  });

  visit("carries on after a restart and a reload, losing nothing typed", async ({ page, world, address }) => {
    await write(page, "@Mary first question");
    await feed(page).getByText("Point 1 from Mary").waitFor();
    await world.settled();
    await world.kill();
    await page.getByRole("status").getByText("not running").waitFor();
    await write(page, "second question");
    await page.getByRole("alert").getByText("start it, and try again").waitFor();
    expect(await textBox(page).inputValue()).toBe("second question");

    await world.start({ PARTY_WEB_PORT: new URL(address).port });
    await page.getByText("not running").first().waitFor({ state: "detached" });
    await page.keyboard.press("Enter");
    await eventually(async () => expect(await feed(page).getByText("from Mary").count()).toBe(2));
    await page.reload();
    await feed(page).getByText("second question").waitFor();
    const link = page.url().replace(/:\d+/, ":1");
    await write(page, `// see ${link} and http://127.0.0.1:1/#/users/7`);
    const links = feed(page).getByRole("article").last().getByRole("link");
    await eventually(async () =>
      expect(await links.allTextContents()).toEqual([page.url(), "http://127.0.0.1:1/#/users/7"]),
    );

    await page.evaluate(() => localStorage.clear());
    await page.reload();
    await page.getByRole("heading", { name: "This room needs its token" }).waitFor();
  });

  visit("fits a phone, with a new channel and a button's form", async ({ page, world }) => {
    await page.setViewportSize(PHONE);
    await button(page, "Channels").click();
    await expectAccessible(page, "drawer");
    await button(page, "New channel").click();
    await page.keyboard.type("design\n");
    await page.getByRole("heading", { name: "#design" }).waitFor();

    const place = { platform: "web", workspace: "local", channel: page.url().split("/").at(-1) };
    const buttons = [
      {
        label: "Add a fact",
        command: "remember",
        ask: "What should we know?",
        most: 20,
        draft: "Blue is taken, and so is red",
      },
      { label: "Set a zone", command: "set timezone", ask: "Which zone?" },
    ];
    await world
      .services()
      .platformAt(place)
      .post(place, { key: "k", text: `${RICH}\n\n${"long".repeat(50)}`, buttons });
    await button(page, "Add a fact").click();
    await page.getByText("28 of 20 characters").waitFor();
    await button(page, "Send").and(page.locator("dialog *")).click();
    await page.getByRole("alert").getByText("holds 20 characters").waitFor();
    await page.getByLabel("What should we know?").fill("Blue is taken");
    await button(page, "Send").and(page.locator("dialog *")).click();
    await eventually(async () =>
      expect(await world.services().memory.list(place)).toMatchObject([{ text: "Blue is taken" }]),
    );
    await button(page, "Set a zone").click();
    await page.getByLabel("Which zone?").fill("Atlantis");
    await button(page, "Send").and(page.locator("dialog *")).click();
    await button(page, "Edit and send again").click();
    expect(await page.getByLabel("Which zone?").inputValue()).toBe("Atlantis");
    await page.keyboard.press("Escape");
    expect(await feed(page).evaluate((element) => element.scrollWidth)).toBeLessThanOrEqual(PHONE.width);
    await expectAccessible(page, "channel");
  });

  visit(
    "draws only the end of a 2,000-message thread, and more as the reader goes back",
    async ({ page, world }) => {
      const speaker = { code: "vex", name: "Vex", icon: "🦉" };
      const items = Array.from({ length: 2000 }, (_, index) => ({
        value: {
          id: `${1000 + index}`,
          channel: "general",
          thread: "1000",
          at: index * 1e6,
          speaker,
          files: [],
          text: `Line ${index + 1}.`,
        },
      }));
      await world.services().store.lists.append("web-thread:web/local/general/1000", items);
      await page.evaluate(() => (location.hash = "#/general/1000"));
      const line = (number) => feed(page).getByText(`Line ${number}.`);
      await line(2000).waitFor();
      expect(await page.locator("article").count()).toBeLessThan(100);

      const top = await feed(page).evaluate((element) => {
        element.scrollTop = -element.scrollHeight;
        const first = element.querySelector("article");
        return { id: first.id, y: first.getBoundingClientRect().y };
      });
      const isStill = async () =>
        expect((await page.locator(`[id="${top.id}"]`).boundingBox()).y).toBeCloseTo(top.y, -1);
      await line(Number(top.id) - 1001).waitFor();
      await isStill();
      const place = { platform: "web", workspace: "local", channel: "general", thread: "1000" };
      await world.services().platformAt(place).post(place, { key: "k", text: "Line 2001.", speaker });
      await line(2001).waitFor();
      await isStill();
    },
  );
});
