// The same conversation, held by Partyline or by a peer: a long topic and three whole-cast rounds.
import { setTimeout as sleep } from "node:timers/promises";
import { Library } from "../../src/cast/library.ts";
import { briefOf } from "../inputs/files.ts";
import type { Peer } from "../peers/peer.ts";
import { inTurn } from "./measuring.ts";
import { isVoice, LIFELIKE, type Speed, startModel } from "./model.ts";
import { onStage, type PlatformName, type Stage } from "./stage.ts";
import { byPersona, fileNamed, Thread } from "./thread.ts";

const VOICES = 5;
const TOPIC = briefOf(6000);
const OPENING = "What do you make of this brief?";
const LATER = ["Everyone, what is the biggest risk in it?", "Everyone, what would you do first?"];
/** Slack allows one more post each second, which is longer than Discord needs. */
const PACING_MS_A_POST = 1000;
/** For a run that only counts tokens. Calls that are sent together still miss each other's cache writes. */
const BRISK: Speed = { firstTokenMs: 100, tokensPerSecond: Infinity };

export interface Run {
  name: string;
  /** For each round, how long each voice took to arrive. */
  rounds: number[][];
  calls: number;
  billed: number;
}

export interface OwnRun extends Run {
  /** The calls for memory and the record. */
  paperwork: Pick<Run, "calls" | "billed">;
  /** The host's calls for "Where this stands". */
  weighing: Pick<Run, "calls" | "billed">;
  callsBefore: number;
  mentionCalls: number;
}

export async function peerRun(name: string, peer: Peer, cached = false): Promise<Run> {
  const library = await Library.open({ paths: [] });
  const cast = (await library.catalog()).findParty("team")?.members ?? [];
  const model = await startModel(cached ? BRISK : LIFELIKE);
  try {
    // As with ours, code is loaded and compiled before the clock starts.
    await peer({ model, cast: cast.slice(0, 1), cached: false })("Hello", () => {});
    model.requests.length = 0;

    const round = peer({ model, cast, cached });
    const rounds = await inTurn([`${OPENING}\n${String(TOPIC.bytes)}`, ...LATER], async (message) => {
      const began = Date.now();
      const times: number[] = [];
      await round(message, () => times.push(Date.now() - began));
      if (times.length !== VOICES) throw new Error(`${name} gave ${times.length} voices`);
      return times;
    });
    return { name, rounds, calls: model.requests.length, billed: model.billedInput() };
  } finally {
    await model.close();
  }
}

export const ourRun = (platform: PlatformName, mode: "subagent" | "session"): Promise<OwnRun> =>
  onStage([platform], LIFELIKE, async (stage) => {
    const { model, chat } = stage;
    const mentionCalls = await callsForMention(stage);
    model.requests.length = model.readings.length = 0;
    model.expireCache();

    const thread = await Thread.in(chat);
    const rounds: number[][] = [];
    let callsBefore = 0;
    for (const message of [OPENING, ...LATER]) {
      const [posts, calls] = [chat.posts.length, model.requests.length];
      await (thread.thread ? thread.say(message) : thread.command(`team --mode ${mode} ${message}`, [TOPIC]));
      rounds.push((await thread.posts(VOICES, byPersona)).map(({ at }) => at - thread.actedAt));
      callsBefore += model.requests.slice(calls).findIndex(isVoice);
      await stage.atRest();
      if (rounds.length <= LATER.length) await pacingSpent(chat.posts.slice(posts));
    }
    const onReplyPath = [...model.requests.filter(isVoice), ...model.readings];
    await thread.say("@Party end");
    await thread.posts(1, fileNamed(".html"));
    await stage.atRest();
    const paperwork = model.requests.filter((request) => !isVoice(request));

    return {
      name: `Partyline, \`${mode}\`, ${platform}`,
      rounds,
      calls: onReplyPath.length,
      billed: model.billedInput(onReplyPath),
      paperwork: { calls: paperwork.length, billed: model.billedInput(paperwork) },
      weighing: { calls: model.weighings.length, billed: model.billedInput(model.weighings) },
      callsBefore,
      mentionCalls,
    };
  });

async function callsForMention(stage: Stage): Promise<number> {
  const thread = await Thread.in(stage.chat);
  await thread.say("@Mary is a week long enough for a trial?");
  await thread.posts(1, byPersona);
  await stage.afterLull();
  return stage.model.requests.length + stage.model.readings.length;
}

function pacingSpent(posts: { at: number }[]): Promise<void> {
  const freeAt = posts.reduce((time, { at }) => Math.max(time, at) + PACING_MS_A_POST, 0);
  return sleep(Math.max(0, freeAt - Date.now()));
}
