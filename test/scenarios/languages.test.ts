import { expect, test } from "vitest";
import { inLanguage, languageCalled } from "../../src/base/language.ts";
import { showDay } from "../../src/base/time.ts";
import { readRecurrence } from "../../src/features/schedule/recurrence.ts";
import { showRecurrence } from "../../src/features/schedule/show-recurrence.ts";
import { t } from "../../src/models/lines.ts";
import type { FakeDiscord } from "../fakes/discord/discord.ts";
import type { FakeSlack } from "../fakes/slack/slack.ts";
import { scenario } from "./world.ts";

test("a language is known by its names and tags, and by its script", () => {
  const called = (typed: string) => typed.split(", ").map(languageCalled);
  expect(new Set(called("Chinese, 中文, 简体中文, zh-CN, zh_Hans, ZH, simplified chinese"))).toEqual(
    new Set(["zh"]),
  );
  expect(new Set(called("Español, espanol, Spanish, es-419, es-MX"))).toEqual(new Set(["es"]));
  expect(new Set(called("German, zh-TW, 繁體中文, Traditional Chinese, *, "))).toEqual(new Set([undefined]));
});

test("days and counts are shown as the language has them", () => {
  const said = () => [showDay("2027-01-08"), t("tokens", { count: 1_000_000 })];
  expect(inLanguage("zh", said)).toEqual(["2027年1月8日周五", "1,000,000 个 token"]);
  expect(inLanguage("es", said)).toEqual(["vie, 8 ene 2027", "1.000.000 tokens"]);
});

test("a recurrence is shown back in each language", async () => {
  const rows = [
    ["every day at 09:05", "每天 09:05"],
    ["every weekday at 09:00", "每个工作日 09:00"],
    ["every other Friday at 10:00", "隔周的星期五 10:00"],
    ["every other week on Monday and Thursday at 10:00", "隔周的星期一和星期四 10:00"],
    ["monthly on day 3 at 10:00", "每月 3 日 10:00"],
    ["monthly on the last day at 10:00", "每月最后一天 10:00"],
    ["monthly on the second Sunday at 10:00", "每月第二个星期日 10:00"],
  ];
  for (const [english, chinese] of rows) {
    const when = await readRecurrence(english, async () => "UTC");
    expect([showRecurrence(when), inLanguage("zh", () => showRecurrence(when))]).toEqual([english, chinese]);
  }
});

scenario(
  "each channel has its own language, and a room keeps the one that it opened in",
  async (world) => {
    const { chat, model } = world;
    const [zh, es, en] = await Promise.all([chat.channel(), chat.channel(), chat.channel()]);
    (chat as FakeSlack).state.channels.get(es)!.locale = "es-LA";
    expect((await world.answer({ channel: zh }, "settings language 中文", "Morgan")).text).toContain(
      "已保存",
    );

    // Writes that begin together share a commit, and a command can be refused inside one.
    const { values } = world.services().store;
    const said = ["zh", "es"].map((tag) =>
      inLanguage(tag, () => values.update(`doctor:${tag}`, () => t("sources"))),
    );
    expect(await Promise.all(said)).toEqual(["来源", "Fuentes"]);

    const rooms = await Promise.all(
      [zh, es, en].map((channel) => world.begin(": 单体还是微服务？", { channel })),
    );
    expect(rooms.map(({ opener }) => opener.buttons[1])).toEqual(["结束", "Terminar", "End"]);
    await world.settled();
    expect((await world.answer({ channel: zh }, "settings language German", "Morgan")).text).toContain(
      "My own lines are in English",
    );

    await world.restart();
    expect((await world.answer(rooms[0], "quiet")).text).toContain("安静模式");
    const record = { language: "zh-CN", takeaways: [{ text: "先用单体", sources: [] }], labels: [] };
    model.script(
      ({ fields }) =>
        fields.includes("takeaways") && {
          json: { ...record, decisions: [], disagreements: [], actions: [] },
        },
    );
    await chat.press(rooms[0].opener, "结束", "Sam");
    const { file } = await world.posted(rooms[0], (post) => post.file?.name.endsWith("record.md"));
    expect(file!.text).toContain("这里没有人做出决定。");

    const retro = await world.open("retro 故障：支付超时", { channel: es });
    await world.posted(retro, /Análisis de incidente[^]*Qué lo empeoró/);
    await chat.press(
      await world.postWith(retro, "Nota anónima"),
      "Nota anónima",
      "Lee",
      "Nadie miró la alerta",
    );
    await world.posted(retro, /Tu nota está dentro/);
  },
  { on: ["slack"] },
);

scenario(
  "on Discord the server's language counts, or else that of whoever opens the room",
  async (world) => {
    const discord = (world.chat as FakeDiscord).world;
    const [party, retro] = discord.commands;
    expect(Object.keys(party.description_localizations).sort()).toEqual(["es-419", "es-ES", "zh-CN"]);
    expect(retro.name_localizations["zh-CN"]).toBe("发起复盘");

    discord.locales.set("Sam", "zh-CN");
    const room = await world.open(": 单体还是微服务？");
    expect((await world.answer(room, "quiet", "Lee")).text).toContain("安静模式");

    await world.answer(
      { channel: room.channel },
      "schedule anti-consensus-club every Friday at 10:00 UTC: 风险",
    );
    await world.chat.command({ channel: room.channel }, "Morgan", "run 1");
    await world.posted({ channel: room.channel }, /日程 1，每个星期五 10:00/);

    discord.serverLocale = "es-ES";
    await world.restart();
    expect((await world.answer({ channel: room.channel }, "records")).text).toContain("Aún no hay actas");
  },
  { on: ["discord"] },
);

scenario(
  "the web room follows the browser, after a restart too",
  async (world) => {
    const ask = (path: string, locale: string) => {
      const address = new URL(world.webAddress());
      return fetch(`${address.origin}${path}${address.search}`, { headers: { "Accept-Language": locale } });
    };
    expect(await (await ask("/lines.json", "zh-CN,zh;q=0.9")).json()).toMatchObject({
      language: "zh",
      lines: { page: { send: "发送" }, format: { "button.end": "结束" } },
    });
    expect(await (await ask("/api/channels/none/threads", "es-MX")).text()).toContain("Ese canal ya no está");
    await world.restart();
    const channel = await world.chat.channel();
    expect((await world.answer({ channel }, "records")).text).toContain("Aún no hay actas");
  },
  { on: ["web"] },
);
