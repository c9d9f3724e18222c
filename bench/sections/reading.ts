import { inTurn, median, range } from "../harness/measuring.ts";
import { isVoice, LIFELIKE } from "../harness/model.ts";
import { onStage, type Stage } from "../harness/stage.ts";
import { byPersona, Thread } from "../harness/thread.ts";
import { remark } from "../inputs/prose.ts";
import { figure, type Table, targets } from "../report/table.ts";

const ROOMS = 9;

export const measure = (): Promise<Table[]> =>
  onStage(["Slack"], LIFELIKE, async (stage) => {
    const { model, chat } = stage;
    const threads = await inTurn(range(ROOMS), async () => (await Thread.in(chat)).openRoom("subagent"));
    await threads[0].say("@Party who");
    await stage.atRest();
    const forExactWords = model.readings.length;

    // The same one voice answers both ways, and only the second is read.
    const added = await inTurn(threads, async (thread) => {
      const unread = await ownDelay(stage, thread, "@Mary");
      return (await ownDelay(stage, thread, "Mary,")) - unread;
    });
    const forRemarks = model.readings.length - forExactWords;
    if (forRemarks !== ROOMS) throw new Error(`${ROOMS} remarks had ${forRemarks} readings`);

    const top = await Thread.in(chat);
    model.requests.length = model.readings.length = 0;
    await top.command(remark("a topic"));
    await top.posts(1, byPersona);
    const before = model.readings.length + model.requests.findIndex(isVoice);

    return [
      targets([
        figure("Readings for a named party, an exact command and `@Name`", forExactWords, "", { atMost: 0 }),
        figure("In a room: added to the first voice, median", median(added), "ms", { atMost: 25 }),
        figure("Free text in a channel: calls before the first voice", before, "", { atMost: 1 }),
        figure("Voices that were called off and not charged", await uncharged(stage, threads[0]), "", {
          atMost: 0,
        }),
      ]),
    ];
  });

/** From the message to the voice's post, less the time that the model took over that voice. */
async function ownDelay(stage: Stage, thread: Thread, address: string): Promise<number> {
  await stage.atRest();
  await thread.say(`${address} ${remark(`${address} ${thread.channel}`)}`);
  const [post] = await thread.posts(1, byPersona);
  const call = stage.model.requests.find(({ reply }) => reply === post.text);
  if (!call?.lastTokenAt) throw new Error(`No call said: ${post.text}`);
  return post.at - thread.actedAt - (call.lastTokenAt - call.arrivedAt);
}

/** How many of the calls for a remark that turns out to be for nobody are missing from `usage`. */
async function uncharged(stage: Stage, thread: Thread): Promise<number> {
  const { model } = stage;
  async function charged(): Promise<number> {
    await stage.afterLull();
    await thread.say("@Party usage");
    const [{ text }] = await thread.posts(1, (post) => post.text.includes("This room"));
    return Number(/in (\d+) calls/.exec(text)?.[1]);
  }
  const before = await charged();
  model.requests.length = model.readings.length = 0;
  model.read(() => ({ json: { to: "nobody", commands: [] } }));
  await thread.say(remark("for nobody"));
  const after = await charged();
  if (!model.requests.some(({ aborted }) => aborted)) throw new Error("No voice was called off");
  return model.requests.length + model.readings.length - (after - before);
}
