// What the people do. They go by what they see in the chat, and know nothing of the faults.
import { setTimeout as sleep } from "node:timers/promises";
import { addSchedule } from "../../src/features/schedule/schedules.ts";
import type { FakeChat, Spot } from "../fakes/chat.ts";
import { TEAM } from "../fakes/slack/state.ts";
import { type Dice, diceOf } from "./dice.ts";
import type { Deed, Stage } from "./stage.ts";

const ROOMS_IN_A_CHANNEL = 3;
const PATIENCE_MS = 6000;
const DIFF = "```\n--- a/pay.js\n+++ b/pay.js\n@@ -1 +1 @@\n-charge(1);\n+charge(2);\n```";
/** Each is within its own limit, and together they are past that for one message. */
const TOO_MUCH = Array.from("abcdef").map((name) => ({ name: `${name}.txt`, bytes: "x".repeat(1_700_000) }));

interface Plot {
  /** What follows `/party`, around the topic. */
  opens(topic: string): string;
  /** What the room has to show before people go on. */
  after?: RegExp;
  /** `…` is something new to say; `edit` and `delete` act on the last message; `oversized` brings too much. */
  lines: string[];
  finale: "end" | "second-thoughts" | "idle" | "thread-deletion" | "channel-deletion";
}

const chat = (mode: string) => (topic: string) => `with Vex, Dana --mode ${mode} ${topic}`;

const PLOTS: Record<string, Plot> = {
  session: { opens: chat("session"), lines: ["…", "…", "edit", "@Party who", "…"], finale: "end" },
  subagent: { opens: chat("subagent"), lines: ["@Vex …", "…", "delete", "@Party more", "…"], finale: "idle" },
  review: { opens: (topic) => `code-review-crew ${topic}\n${DIFF}`, lines: ["@Dana …"], finale: "end" },
  retro: {
    opens: (topic) => `retro ${topic}`,
    lines: ["…", "…", "…", "@Party next", "@Party vote 1", "@Party next"],
    finale: "idle",
  },
  meeting: { opens: (topic) => `meeting ${topic}`, after: /ship it/, lines: ["yes", "…"], finale: "idle" },
  "deleted thread": { opens: chat("subagent"), lines: ["…", "@Dana …"], finale: "thread-deletion" },
  "deleted channel": { opens: chat("session"), lines: ["…"], finale: "channel-deletion" },
  stopped: { opens: chat("subagent"), lines: ["…", "@Party stop", "…", "@Vex …"], finale: "end" },
  remembering: {
    opens: (topic) => `anti-consensus-club ${topic}`,
    lines: ["@Party remember …", "@Level …"],
    finale: "end",
  },
  "changed after End": { opens: chat("session"), lines: ["…"], finale: "second-thoughts" },
  oversized: { opens: chat("subagent"), lines: ["oversized", "@Vex …"], finale: "end" },
};

async function markedChannel({ markers }: Stage, service: FakeChat) {
  const channel = await service.channel();
  markers.set(channel, `marker${markers.size + 1}x`);
  return channel;
}

/** One function for each room, which plays it from its opening to its finale. */
export async function castRooms(stage: Stage) {
  const names = Object.keys(PLOTS);
  const rooms: (() => Promise<void>)[] = [];
  const channels: string[] = [];
  for (let index = 0; index < stage.plan.rooms; index++) {
    const side = (index + stage.plan.seed) % 2;
    const service = stage.chats[side];
    const name = names[index % names.length];
    if (index % (2 * ROOMS_IN_A_CHANNEL) < 2) channels[side] = await markedChannel(stage, service);
    const channel =
      PLOTS[name].finale === "channel-deletion" ? await markedChannel(stage, service) : channels[side];
    rooms.push(() => play(stage, { service, channel, name, index }));
  }
  return rooms;
}

interface Part {
  service: FakeChat;
  channel: string;
  name: string;
  index: number;
}

async function play(stage: Stage, part: Part) {
  const { service, channel, name, index } = part;
  const { after, lines, finale } = PLOTS[name];
  const dice = diceOf(stage.plan.seed, `room ${index}`);
  const spot = await open(stage, part, dice);
  if (!spot) return;
  stage.count(`rooms: ${name}`);
  const shows = (wanted: RegExp) =>
    service.posts.some((post) => post.thread === spot.thread && wanted.test(post.text));
  if (after) await stage.until(() => shows(after), PATIENCE_MS);

  let id = "";
  const note = (kind: Deed["kind"], text = "") => stage.deeds.push({ kind, spot, id, text, at: Date.now() });
  for (const [number, line] of [...lines, ...(finale === "end" ? ["@Party end"] : [])].entries()) {
    await sleep(dice.between(50, 1200));
    const words = `what of point ${index} ${number} ${stage.markers.get(channel)}?`;
    if (line === "edit") {
      note("edit", words);
      await service.edit(id, words);
    } else if (line === "delete") {
      note("deletion");
      await service.remove(id);
    } else {
      const at = Date.now();
      const files = line === "oversized" ? TOO_MUCH : undefined;
      const text = files ? words : line.replace("…", words);
      const kind = text.startsWith("@Party") ? "command" : "message";
      id = await service.say(spot, "Sam", text, { files });
      stage.deeds.push({ kind: files ? "oversized" : kind, spot, id, text, at });
    }
  }
  if (finale === "second-thoughts") return thinkAgain(stage, part, spot, dice);
  if (finale === "end" || finale === "idle") return;
  await sleep(dice.between(0, 400));
  note(finale);
  await service.destroy(finale === "thread-deletion" ? spot : { channel });
}

/** People decide three things and end the room. Then they mend a typo, edit a secret out and delete a decision. */
async function thinkAgain(stage: Stage, { service, index }: Part, spot: Spot, dice: Dice) {
  const [mended, trimmed, dropped, secret] = Array.from("abcd").map((letter) => `word${index}${letter}x`);
  const ids: string[] = [];
  for (const text of [
    `We decide on ${mended} todday.`,
    `We decide on ${trimmed}. The key is ${secret}.`,
    `We decide on ${dropped}.`,
    "@Party end",
  ]) {
    // Long enough for some turns to repeat the words.
    await sleep(dice.between(300, 1200));
    const at = Date.now();
    ids.push(await service.say(spot, "Sam", text));
    stage.deeds.push({
      kind: text.startsWith("@Party") ? "command" : "message",
      spot,
      id: ids.at(-1)!,
      text,
      at,
    });
  }
  const record = await stage.until(() =>
    service.posts.find(({ thread, file }) => thread === spot.thread && file?.name.endsWith("record.md")),
  );
  // A model outage or an idle end can leave a decision out of the record, and what was never kept cannot be lost.
  const recorded = [mended, trimmed].filter((word) => record?.file?.text.includes(`Decided: ${word}`));
  for (const [id, text] of dice.shuffled([
    [ids[0], `We decide on ${mended} today.`],
    [ids[1], `We decide on ${trimmed}.`],
    [ids[2], ""],
  ])) {
    await sleep(dice.between(0, 1200));
    stage.deeds.push({ kind: text ? "edit" : "deletion", spot, id, text, at: Date.now() });
    await (text ? service.edit(id, text) : service.remove(id));
    stage.count("edits and deletions after End");
  }
  stage.words.erased.push(secret, dropped);
  stage.words.decided.push(...recorded);
  stage.count("decisions checked", recorded.length);
}

/** Asks again if nothing happens, as a person would: a request that no process took in is not kept. */
async function open(
  stage: Stage,
  { service, channel, name, index }: Part,
  dice: Dice,
): Promise<Spot | undefined> {
  const bySlash = dice.chance(0.5);
  for (let attempt = 0; !stage.isOver(); attempt++) {
    await stage.until(() => stage.workers.some(({ ready }) => ready));
    const topic = `topic${index}n${attempt}x`;
    const words = PLOTS[name].opens(`${topic} ${stage.markers.get(channel)}`);
    let asked: string | undefined;
    if (bySlash) {
      stage.topics.slashed.push(topic);
      service.command({ channel }, "Sam", words).catch(() => {});
    } else asked = await service.say({ channel }, "Sam", `@Party ${words}`);
    const opener = await stage.until(
      () =>
        service.posts.findLast(
          (post) =>
            post.buttons.some((label) => ["End", "Reopen"].includes(label)) &&
            (asked ? post.thread === asked : post.text.includes(topic)),
        ),
      // Asking again at a steady rate would outrun a paced channel for good.
      PATIENCE_MS * 2 ** attempt,
    );
    if (opener) return { channel, thread: asked ?? opener.id };
    stage.count("openings asked for again");
  }
  return undefined;
}

/** Written straight into the store, since the words that people can type go no finer than a minute. */
export async function addSchedules(stage: Stage, overSeconds: number) {
  const dice = diceOf(stage.plan.seed, "schedules");
  for (let index = 0; index < 2 * Math.ceil(stage.plan.rooms / 20); index++) {
    const service = stage.chats[index % 2];
    const channel = await markedChannel(stage, service);
    const workspace = service === stage.slack ? TEAM : stage.discord.world.guildId;
    const due = new Date(Date.now() + dice.between(3, overSeconds) * 1000);
    const cron = `${due.getUTCSeconds()} ${due.getUTCMinutes()} ${due.getUTCHours()} * * *`;
    const topic = `standing${index}x`;
    stage.topics.scheduled.push(topic);
    await addSchedule(stage.store, {
      place: { platform: service.platform, workspace, channel },
      by: { id: "sam", name: "Sam" },
      party: "anti-consensus-club",
      topic: `${topic} ${stage.markers.get(channel)}`,
      when: { cron, zone: "UTC", words: "daily" },
    });
  }
}
