// The faults: small ones that any event or post may meet, and big ones that come one after another.
import { setTimeout as sleep } from "node:timers/promises";
import type { Fault } from "../fakes/chat.ts";
import { type Dice, diceOf } from "./dice.ts";
import { canFillDisk } from "./fleet.ts";
import type { Stage } from "./stage.ts";

const POST_FAULTS: Record<Fault, string> = {
  "rate-limit": "posts refused with 429",
  "server-error": "posts refused with a server error",
  "accept-then-drop": "posts accepted and then dropped",
};

/** Starts the small faults, and gives the big ones in the order of their coming. */
export function brewMischief(stage: Stage): (() => Promise<void>)[] {
  const { plan, slack, discord, model, workers, moments, count } = stage;
  const dice = diceOf(plan.seed, "big faults");
  const wire = { dead: false };
  meddleWithEvents(stage, wire, diceOf(plan.seed, "events"));
  meddleWithPosts(stage, diceOf(plan.seed, "posts"));

  const next = (moment: string) =>
    new Promise((resolve) => {
      moments.once(moment, resolve);
      setTimeout(resolve, 2000);
    });

  async function kill() {
    const victim = dice.pick(workers);
    const moment = dice.pick(["event", "post", "opener", "call", "lost events"]);
    const delay = dice.pick([0, 0, 5, 20, 100]);
    await stage.until(() => victim.ready);
    wire.dead = moment === "lost events";
    await next(wire.dead ? "event" : moment);
    if (delay > 0) await sleep(delay);
    victim.kill();
    wire.dead = false;
    stage.blows.push(Date.now());
    count("kill -9");
  }

  const others: Record<string, () => Promise<unknown>> = {
    async outages() {
      wire.dead = discord.world.down = true;
      slack.knobs.before = () => 503;
      slack.dropConnection();
      await sleep(dice.between(500, 2000));
      wire.dead = discord.world.down = false;
      slack.knobs.before = undefined;
      for (const service of stage.chats) service.dropConnection();
    },
    "webhooks deleted": async () => discord.deleteWebhooks(),
    async "model outages"() {
      const recover = model.script(() => ({ error: { status: 529, headers: { "retry-after-ms": "200" } } }));
      await sleep(dice.between(300, 1000));
      recover();
    },
  };
  if (plan.repeats > 1) {
    others["stops by SIGTERM"] = async () => {
      const victim = dice.pick(workers);
      await stage.until(() => victim.ready);
      await next("call");
      const took = await victim.stopGently();
      stage.blows.push(Date.now());
      stage.tally["ms for the slowest stop"] = Math.max(took, stage.tally["ms for the slowest stop"] ?? 0);
    };
  }
  if (stage.cutDatabase) {
    others["database connections cut"] = async () => {
      await next(dice.pick(["post", "call", "event"]));
      stage.blows.push(Date.now());
      await stage.cutDatabase?.();
      stage.blows.push(Date.now());
    };
  } else if (canFillDisk) {
    others["full disks"] = async () => {
      await next("call");
      workers[0].setDiskFull(true);
      await sleep(dice.between(800, 2000));
      workers[0].setDiskFull(false);
    };
  }

  const each = Object.entries(others).map(([name, fault]) => async () => {
    await fault();
    count(name);
  });
  return dice.shuffled([
    ...Array.from({ length: plan.kills }, () => kill),
    ...Array.from({ length: plan.repeats }, () => each).flat(),
  ]);
}

function meddleWithEvents(
  { plan, slack, discord, moments, count }: Stage,
  wire: { dead: boolean },
  dice: Dice,
) {
  async function pass(send: () => unknown, byPerson: boolean, inThread: boolean) {
    const later = () => setTimeout(() => wire.dead || send(), dice.between(20, 1000));
    if (wire.dead || (inThread && plan.losses && dice.chance(plan.losses))) {
      if (!byPerson) return;
      count("events lost");
      moments.emit("event");
      return;
    }
    if (byPerson && dice.chance(plan.odds)) {
      count("events held back");
      later();
    } else await send();
    if (byPerson && dice.chance(plan.odds)) {
      count("events repeated");
      later();
    }
    if (byPerson) moments.emit("event");
  }

  const toSlack = slack.sockets.event.bind(slack.sockets);
  slack.sockets.event = (channel, event) => {
    const asItWas = structuredClone(event);
    return pass(() => toSlack(channel, asItWas), !event.bot_id, Boolean(event.thread_ts));
  };
  const toDiscord = discord.world.emit;
  discord.world.emit = (type, data) => {
    if (!/^MESSAGE|DELETE$/.test(type)) return toDiscord(type, data);
    const asItWas = structuredClone(data);
    void pass(
      () => toDiscord(type, asItWas),
      !data.author?.bot,
      Boolean(discord.world.channels.get(data.channel_id)?.thread_metadata),
    );
  };
}

function meddleWithPosts({ plan, chats, moments, count }: Stage, dice: Dice) {
  for (const service of chats) {
    const accept = service.posts.push.bind(service.posts);
    service.posts.push = (post) => {
      moments.emit("post");
      if (!post.thread) moments.emit("opener");
      if (dice.chance(plan.odds)) {
        const fault = dice.pick([
          "rate-limit",
          "server-error",
          "accept-then-drop",
          "accept-then-drop",
        ] as const);
        service.failNextPost(fault);
        count(POST_FAULTS[fault]);
      }
      return accept(post);
    };
  }
}
