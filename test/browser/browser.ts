import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createWorld, type World } from "../scenarios/world.ts";

const { CHROMIUM_PATH, PATH = "", REQUIRE_ALL_TESTS, SCREENSHOT_DIR } = process.env;
const NO_BROWSER = "No Chromium was found: install it, or set CHROMIUM_PATH.";

const onPath = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
  PATH.split(delimiter).map((folder) => join(folder, name)),
);
const executablePath = (CHROMIUM_PATH ? [CHROMIUM_PATH] : onPath).find(existsSync);

const DESK = { width: 1200, height: 800 };
export const PHONE = { width: 375, height: 720 };

let browser: Browser;

/** Tests that share one browser, in turn: side by side, each would take as long as all. Without one they are skipped, or with REQUIRE_ALL_TESTS=1 they fail. */
export function inBrowser(name: string, tests: () => void) {
  if (!executablePath) {
    return test(name, ({ skip }) => {
      if (REQUIRE_ALL_TESTS === "1") throw new Error(NO_BROWSER);
      process.stderr.write(`Skipped the browser tests. ${NO_BROWSER}\n`);
      skip(NO_BROWSER);
    });
  }
  describe(name, () => {
    beforeAll(async () => void (browser = await chromium.launch({ executablePath })));
    afterAll(() => browser.close());
    tests();
  });
}

interface Visit {
  page: Page;
  world: World;
  address: string;
}

/** The real bot and a page at its address. The page must throw nothing, and fetch nothing from elsewhere. */
export function visit(
  name: string,
  run: (visit: Visit) => Promise<void>,
  { env, hasTouch }: { env?: Record<string, string>; hasTouch?: boolean } = {},
) {
  test(name, async () => {
    const world = await createWorld(["web"], { env });
    const address = (world.services().platformAt({ platform: "web" }) as any).address();
    const page = await browser.newPage({ viewport: hasTouch ? PHONE : DESK, locale: "en-GB", hasTouch });
    const faults: string[] = [];
    page.setDefaultTimeout(20_000);
    page.on("pageerror", (error) => faults.push(String(error.stack)));
    page.on("console", (line) => /Content Security Policy/.test(line.text()) && faults.push(line.text()));
    page.on(
      "request",
      (request) => request.url().startsWith(new URL(address).origin) || faults.push(request.url()),
    );
    try {
      expect((await fetch(new URL("/page.js", address))).status).toBe(200);
      await page.goto(address);
      await run({ page, world, address });
      expect([...faults, ...world.faults()]).toEqual([]);
    } catch (error) {
      console.error(`${name}:\n${faults.join("\n")}\n${await page.locator("body").ariaSnapshot()}`);
      throw error;
    } finally {
      await page.close();
      await world.close();
    }
  });
}

export const textBox = (page: Page) => page.getByRole("textbox", { name: "Message" }).first();
export const button = (page: Page, name: string | RegExp) =>
  page.getByRole("button", { name, exact: true }).last();
export const feed = (page: Page) => page.getByRole("region", { name: "Messages" });

export async function write(page: Page, text: string) {
  await textBox(page).fill(text);
  await page.keyboard.press("Enter");
}

async function violations(page: Page, options: axe.RunOptions) {
  const found = await page.evaluate(async (options) => (await window.axe.run(options)).violations, {
    ...options,
    iframes: false,
    preload: false,
    resultTypes: ["violations"],
  });
  return found.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
  );
}

/** Checks what is on show with axe, and its contrast in the dark too. SCREENSHOT_DIR keeps pictures of it. */
export async function expectAccessible(page: Page, view: string) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const light = await violations(page, {});
  await page.emulateMedia({ colorScheme: "dark" });
  const dark = await violations(page, { runOnly: ["color-contrast"] });
  await page.emulateMedia({ colorScheme: "light" });
  if (SCREENSHOT_DIR) await photograph(page, join(SCREENSHOT_DIR, view));
  expect({ view, light, dark }).toEqual({ view, light: [], dark: [] });
}

async function photograph(page: Page, path: string) {
  const before = page.viewportSize()!;
  for (const [size, viewport] of Object.entries({ desk: DESK, phone: PHONE })) {
    await page.setViewportSize(viewport);
    for (const colorScheme of ["dark", "light"] as const) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: `${path}-${size}-${colorScheme}.png` });
    }
  }
  await page.setViewportSize(before);
}
