import { meeting, retro } from "../harness/features.ts";
import { inTurn } from "../harness/measuring.ts";
import { INSTANT, LIFELIKE, tokensSent } from "../harness/model.ts";
import { onStage } from "../harness/stage.ts";
import { Thread } from "../harness/thread.ts";
import { figure, seconds, show, type Table, targets } from "../report/table.ts";

export async function measure(): Promise<Table[]> {
  const [short, long] = await retros([200, 2000]);
  const [one, three] = await meetings([1, 3]);
  const onSlack = await onStage(["Slack"], INSTANT, async ({ chat }) =>
    meeting.inChat(await Thread.in(chat), 3),
  );
  const row = (name: string, { ms, tokens }: typeof one): string[] => [name, seconds(ms), show(tokens)];
  return [
    targets([
      figure("Retro of 2,000 messages against 200: CPU time", long.ms / short.ms, "x", { atMost: 10 }),
      figure("Retro of 2,000 messages against 200: tokens", long.tokens / short.tokens, "x", { atMost: 10 }),
      figure("Three agenda items against one: model time", three.ms / one.ms, "x", { atMost: 1.3 }),
      figure("Three agenda items on Slack, with an instant model", Number(onSlack) / 1000, "s", {
        atMost: 6,
      }),
    ]),
    [
      ["Run", "Time", "Tokens sent"],
      row("Retro of 200 messages", short),
      row("Retro of 2,000 messages", long),
      row("One agenda item", one),
      row("Three agenda items", three),
    ],
  ];
}

/** The bot's CPU time, which the model's time and Slack's pacing would otherwise hide. */
const retros = (lengths: number[]) =>
  inTurn(lengths, (messages) =>
    onStage(["Slack"], INSTANT, async (stage) => {
      const thread = await Thread.in(stage.chat);
      await retro.prepare?.(thread, messages);
      await stage.atRest();
      const before = stage.bot.cpuMs();
      await retro.inChat(thread, messages);
      return { ms: stage.bot.cpuMs() - before, tokens: tokensSent(stage.model.requests) };
    }),
  );

/** Model time runs from the request for the first opinion to the last token of the last. */
const meetings = (agendas: number[]) =>
  onStage(["web"], LIFELIKE, ({ chat, model }) =>
    inTurn(agendas, async (items) => {
      const began = Date.now();
      await meeting.inChat(await Thread.in(chat), items);
      const opinions = model.requests.filter(
        ({ fields, arrivedAt }) => arrivedAt >= began && fields.includes("position"),
      );
      const ended = Math.max(...opinions.map(({ lastTokenAt }) => lastTokenAt ?? NaN));
      return { ms: ended - opinions[0].arrivedAt, tokens: tokensSent(opinions) };
    }),
  );
