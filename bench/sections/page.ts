import { chromium, type Page } from "playwright-core";
import { holdBack } from "../../test/fakes/model/model.ts";
import { inTurn, median, p95, range, until } from "../harness/measuring.ts";
import { INSTANT, isVoice } from "../harness/model.ts";
import { onStage, type Stage } from "../harness/stage.ts";
import { withStore } from "../harness/stored-rooms.ts";
import { byPersona, Thread } from "../harness/thread.ts";
import { prose } from "../inputs/prose.ts";
import { figure, show, type Table, targets } from "../report/table.ts";

const REPLIES = 20;
const MESSAGES = 2000;
const FIRST_ID = 1000;
const PIXELS_A_FRAME = 400;
/** Two frames at 60 Hz. */
const STUTTER_MS = 34;

export async function measure(): Promise<Table[]> {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM_PATH ?? "/usr/bin/chromium" });
  const visit = async (stage: Stage): Promise<Table[]> => {
    const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
    await page.goto(stage.bot.webAddress ?? "");
    const waits = await firstWords(stage, page);
    const { loadMs, frames } = await loadAndScroll(page);
    return [
      targets([
        figure("First words: from the model to the screen, p95", p95(waits), "ms", { atMost: 100 }),
        figure("A 2,000-message thread: on the screen", loadMs, "ms", { atMost: 1000 }),
        figure("A 2,000-message thread: a frame while scrolling, p95", p95(frames), "ms", {
          atMost: STUTTER_MS,
        }),
      ]),
      [
        ["Frames scrolled", "Median", "Slowest"],
        [show(frames.length), show(median(frames), "ms"), show(Math.max(...frames), "ms")],
      ],
    ];
  };
  return onStage(["web"], INSTANT, visit, storeLongThread).finally(() => browser.close());
}

async function firstWords(stage: Stage, page: Page): Promise<number[]> {
  const thread = await Thread.in(stage.chat);
  await thread.say("@Mary hello");
  await thread.posts(1, byPersona);
  await page.evaluate((hash) => (location.hash = hash), `#/${thread.channel}/${thread.thread}`);

  return inTurn(range(REPLIES), async (at) => {
    // Enough to pass the speaker-label check at once, so that the clock includes it.
    const words = prose(15, `first words ${at}`);
    const [start, rest] = [holdBack(), holdBack()];
    stage.model.requests.length = 0;
    stage.model.once({ chunks: [start, `${words} `, rest, "That is all."] }, isVoice);
    await thread.say("@Mary go on");
    await until("the call", () => stage.model.requests.some(isVoice));
    const watch = await page.evaluateHandle(watchForDraft, words);
    const sentAt = Date.now();
    start.release();
    const drawnAt = await watch.evaluate(({ drawn }) => drawn);
    rest.release();
    await thread.posts(1, byPersona);
    return drawnAt - sentAt;
  });
}

/** Runs in the page. `drawn` gives the time of the frame that shows the words. */
const watchForDraft = (words: string): { drawn: Promise<number> } => ({
  drawn: new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("No draft was shown")), 10_000);
    new MutationObserver((_, observer) => {
      if (!document.querySelector(".draft")?.textContent?.includes(words)) return;
      observer.disconnect();
      requestAnimationFrame(() => resolve(Date.now()));
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
  }),
});

/** Opens the long thread at its end, and flings it back to its first message. */
const loadAndScroll = (page: Page): Promise<{ loadMs: number; frames: number[] }> =>
  page.evaluate(
    async ({ first, last, pixels }) => {
      const began = performance.now();
      const deadline = began + 90_000;
      location.hash = `#/general/${first}`;
      while (!document.getElementById(last) && performance.now() < deadline)
        await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
      const times = [performance.now()];
      while (!document.getElementById(first)) {
        if (performance.now() > deadline) throw new Error("The first message was never shown");
        document.querySelector(".feed")?.scrollBy({ top: -pixels, behavior: "instant" });
        await new Promise(requestAnimationFrame);
        times.push(performance.now());
      }
      return { loadMs: times[0] - began, frames: times.slice(1).map((time, at) => time - times[at]) };
    },
    { first: String(FIRST_ID), last: String(FIRST_ID + MESSAGES - 1), pixels: PIXELS_A_FRAME },
  );

function storeLongThread(stage: Stage): Promise<unknown> {
  const spot = { channel: "general", thread: String(FIRST_ID) };
  const speaker = { code: "sec-hawk", name: "Vex", icon: "🔐" };
  const code = "\n```ts\nconst account = await find(id);\n```";
  const items = range(MESSAGES).map((at) => {
    const text = `**Point ${at}.** ${prose(80, `message ${at}`)}${at % 5 === 0 ? code : ""}`;
    return { value: { ...spot, id: String(FIRST_ID + at), at: at * 1e6, speaker, files: [], text } };
  });
  return withStore(stage, (store) => store.lists.append(`web-thread:web/local/general/${FIRST_ID}`, items));
}
