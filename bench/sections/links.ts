import { setTimeout as sleep } from "node:timers/promises";
import { article, startSite } from "../../test/fakes/site.ts";
import { inTurn, range } from "../harness/measuring.ts";
import type { Speed } from "../harness/model.ts";
import { delayFigures, DelayMeter } from "../harness/own-delay.ts";
import { onStage, type Stage } from "../harness/stage.ts";
import { Thread } from "../harness/thread.ts";
import { remark } from "../inputs/prose.ts";
import { figure, type Table, targets } from "../report/table.ts";

const SPEED: Speed = { firstTokenMs: 40, tokensPerSecond: Infinity };
const SITE_MS = 2_000;
const OTHER_ROOMS = 10;

export async function measure(): Promise<Table[]> {
  const page = article(
    range(100)
      .map((at) => remark(`page ${at}`))
      .join("</p><p>"),
  );
  const site = await startSite({
    "/page": (response) =>
      sleep(SITE_MS).then(() => response.setHeader("content-type", "text/html").end(page)),
    "/silent": () => {},
    "/hostile": `${"<div>".repeat(2_000)}x`,
  });
  try {
    const listSite = (stage: Stage) => Object.assign(stage.settings, site.env);
    return [targets(await onStage(["Slack"], SPEED, (stage) => figuresOn(stage, site.url), listSite))];
  } finally {
    await site.close();
  }
}

async function figuresOn(stage: Stage, site: string): Promise<string[][]> {
  const meter = new DelayMeter(stage.model);
  const [linking, ...others] = await inTurn(range(OTHER_ROOMS + 1), async () =>
    (await Thread.in(stage.chat)).openRoom("subagent"),
  );
  const secondsWith = async (...paths: string[]): Promise<number> =>
    (await meter.turn(linking, `@Mary ${paths.map((path) => site + path).join(" ")}`))[0].toModel / 1000;
  const three = await secondsWith("/page?1", "/page?2", "/page?3");
  const silent = await secondsWith("/silent", "/page");
  const [, meanwhile] = await Promise.all([
    secondsWith("/hostile"),
    sleep(500).then(() =>
      inTurn(
        range(4).flatMap(() => others),
        (thread) => meter.turn(thread),
      ),
    ),
  ]);
  return [
    figure("Three pages of 2 s each: event to model request", three, "s", { atMost: 4 }),
    figure("A site that never answers: event to model request", silent, "s", { atMost: 10.1 }),
    ...delayFigures("Other rooms, during a hostile page", meanwhile.flat(), 25),
  ];
}
