// The promises, checked by holding the stored logs against what people did and what the fakes received.
import type { Entry, Logged, Opened, Said } from "../../src/core/log/entry.ts";
import type { SeenPost, Spot } from "../fakes/chat.ts";
import type { ModelRequest } from "../fakes/model/model.ts";
import { checkOversized } from "./kept.ts";
import type { Deed, Stage } from "./stage.ts";
import { cutShort, markersIn, turnsIn } from "./voices.ts";

export interface Thread extends Spot {
  log: Entry[];
}

/** The ways in which each promise was broken. */
export function checkPromises(stage: Stage, threads: Thread[]): Record<string, string[]> {
  const posts = stage.chats.flatMap((service) => service.posts).filter(({ onlyFor }) => !onlyFor);
  const standing = threads.filter((thread) => !wasDeleted(stage, thread));
  return {
    "every message is logged once": stage.deeds.flatMap((deed) => checkDeed(stage, deed, threads)),
    "every turn is posted once and in order": [
      ...repeatsIn(posts.flatMap(({ text, speaker }) => (speaker === "Party" ? [] : turnsIn(text)))).map(
        (turn) => `${turn} was posted twice`,
      ),
      ...standing.flatMap((thread) => checkPosts(stage, thread, posts)),
    ],
    "no finished turn is paid for twice": checkBill(stage, threads),
    "every schedule and command opens one room": checkOpeners(stage, threads, posts),
    "too much is refused, once and unread": checkOversized(stage, threads),
    "nothing leaves its channel": checkMarkers(stage, posts),
    "nothing is set aside for being at work at a kill": stage.workers.flatMap(({ logs }) =>
      logs.filter((line) => line.includes("set aside, since")),
    ),
    "nothing unforeseen happens": [
      ...[stage.model, ...stage.chats].flatMap(({ violations }) => violations),
      ...stage.workers.flatMap(({ crashes, logs }) => [
        ...crashes,
        ...logs.filter((line) => line.includes('"stack"')),
      ]),
    ],
  };
}

const repeatsIn = (items: string[]) => items.filter((item, index) => items.indexOf(item) < index);
const isSaid = (entry: Entry): entry is Logged<Said> => entry.type === "said";
const isEnd = (entry: Entry) => entry.type === "signal" && entry.name === "end";

const wasDeleted = ({ deeds }: Stage, { channel, thread }: Spot) =>
  deeds.some(
    ({ kind, spot }) =>
      (kind === "channel-deletion" && spot.channel === channel) ||
      (kind === "thread-deletion" && spot.thread === thread),
  );

function wasOpen(log: Entry[], at: number) {
  const turn = log.findLast((entry) => entry.at <= at + 1 && (isEnd(entry) || entry.type === "reopened"));
  return !turn || !isEnd(turn);
}

function checkDeed(stage: Stage, { kind, spot, id, text, at }: Deed, threads: Thread[]): string[] {
  const log = threads.find(({ thread }) => thread === spot.thread)?.log ?? [];
  const where = `${kind} ${id} in ${spot.thread}`;
  const open = wasOpen(log, at);
  if (kind === "thread-deletion")
    return open && log.length > 0 ? [`${where}: the transcript is still there`] : [];
  if (wasDeleted(stage, spot)) return [];

  const found = log.filter(
    (entry) => entry.type !== "delivery" && "messageId" in entry && entry.messageId === id,
  );
  if (found.length > 1) return [`${where} is logged ${found.length} times`];
  if (!open) return [];
  stage.count("messages, edits and deletions checked");
  if (kind === "deletion") return found.length > 0 ? [`${where} was not erased`] : [];
  if (stage.deeds.some((later) => later.kind === "deletion" && later.id === id)) return [];
  if (found.length === 0) return [`${where} is not logged`];
  return kind === "edit" && !JSON.stringify(found).includes(text) ? [`${where} was not taken in`] : [];
}

function checkPosts(stage: Stage, { channel, thread, log }: Thread, all: SeenPost[]): string[] {
  const posts = all.filter((post) => post.thread === thread);
  // Slack may name only the file, and not the message that carries it.
  const carrierOf = (id = "") => stage.slack.state.files.get(id)?.wire.shares?.public[channel][0].ts ?? id;
  const sent = log.flatMap((entry) =>
    entry.type === "delivery" && entry.state === "sent"
      ? { ...entry, messageId: carrierOf(entry.messageId) }
      : [],
  );
  const stopped = log.some((entry) => entry.type === "signal" && entry.name === "stop");
  const due = log.filter(
    (entry) =>
      (entry.type === "notice" && !entry.postedAs) ||
      // The post of a record that has since been revised.
      (entry.type === "erased" && sent.some(({ of, last }) => of === entry.seq && last)) ||
      (isSaid(entry) && (!stopped || sent.some(({ of }) => of === entry.seq))),
  );
  const differ = (what: string, logged: unknown[], seen: unknown[]) =>
    logged.join() === seen.join()
      ? []
      : [`${thread}: ${what}: logged ${logged.join()}; posted ${seen.join()}`];

  const turns = due.filter(isSaid);
  stage.count("turns checked", turns.length);
  const voiced = posts.filter(({ speaker }) => speaker !== "Party");
  const named = (speaker: string, text: string) => `${speaker} ${turnsIn(text).join(" ")}`;
  // The host answers commands outside the log, and says when it cannot save one.
  const unlogged = posts.filter(
    ({ id, text }) => !sent.some(({ messageId }) => messageId === id) && !/data folder|Postgres/.test(text),
  );
  // A record that is revised while it is going out is posted afresh. Its part in flight may have landed.
  const overtaken = log.flatMap((entry) =>
    entry.type === "delivery" &&
    log[entry.of - 1].type === "erased" &&
    !sent.some(({ of, part }) => of === entry.of && part === entry.part)
      ? (unlogged.find(({ at, text, file }) => at >= entry.at && (file ?? text.includes("Record:"))) ?? [])
      : [],
  );
  const answers = unlogged.filter((post) => !overtaken.includes(post));
  const asked = stage.deeds.filter(({ kind, spot }) => kind === "command" && spot.thread === thread);
  return [
    ...differ(
      "turns",
      turns.map(({ speaker, text }) => named(speaker.name, text)),
      voiced.map(({ speaker, text }) => named(speaker, text)),
    ),
    ...differ(
      "entries",
      due.map(({ seq }) => seq),
      posts.flatMap(({ id }) => sent.find(({ messageId, last }) => messageId === id && last)?.of ?? []),
    ),
    ...repeatsIn(answers.map(({ text }) => text))
      .filter((text) => answers.length > asked.length || !/\bnot\b|ended/.test(text))
      .map((text) => `${thread}: the host said twice: ${text}`),
    ...answers
      .filter(({ text, file }) =>
        posts.some((post) => !answers.includes(post) && post.text === text && post.file?.name === file?.name),
      )
      .map(({ text, file }) => `${thread}: posted twice: ${file?.name ?? text}`),
  ];
}

/** A prompt is sent again only if its answer failed, was lost with a process, or was overtaken by an edit. */
function checkBill({ model, blows, markers, count }: Stage, threads: Thread[]): string[] {
  const problems: string[] = [];
  const logged = new Set(
    threads.flatMap(({ log }) => log.filter(isSaid).flatMap(({ text }) => turnsIn(text))),
  );
  const wasRevised = ({ text, arrivedAt }: ModelRequest, since: number) =>
    threads.some(
      ({ channel, log }) =>
        text.includes(markers.get(channel)!) &&
        log.some(({ type, at }) => type === "revised" && at >= since - 1000 && at <= arrivedAt),
    );
  const earlier = new Map<string, ModelRequest>();
  for (const request of model.requests.filter(({ speakers }) => speakers.length > 0)) {
    const before = earlier.get(request.text);
    earlier.set(request.text, request);
    const turns = turnsIn(before?.reply ?? "");
    if (!before || turns.length === 0 || cutShort.has(before)) continue;
    if (turns.some((turn) => logged.has(turn)))
      problems.push(`${turns.join()} was logged and then asked for again`);
    else if (blows.some((at) => at >= before.arrivedAt - 1000 && at <= request.arrivedAt))
      count("replies lost in flight and asked for again");
    else if (wasRevised(request, before.arrivedAt)) count("replies started afresh for an edit or a deletion");
    else if (!before.aborted)
      problems.push(
        `${turns.join()} was thrown away and asked for again (at ${before.arrivedAt} and ${request.arrivedAt})`,
      );
  }
  for (const { thread, log } of threads) {
    let spoken: string[] | undefined;
    for (const entry of log) {
      if (entry.type === "result" && entry.key === "round") spoken = [];
      if (!spoken || !isSaid(entry) || (log[0] as Opened).setup.format !== "chat") continue;
      if (spoken.includes(entry.speaker.name))
        problems.push(`${thread}: ${entry.speaker.name} spoke twice in a round`);
      spoken.push(entry.speaker.name);
    }
  }
  return problems;
}

function checkOpeners(stage: Stage, threads: Thread[], posts: SeenPost[]): string[] {
  const { scheduled, slashed } = stage.topics;
  stage.count("schedules checked", scheduled.length);
  return [...scheduled, ...slashed].flatMap((topic) => {
    const openers = posts.filter(({ thread, text }) => !thread && text.includes(topic));
    if (openers.length > 1 || (openers.length === 0 && scheduled.includes(topic)))
      return [`${topic} has ${openers.length} openers`];
    return openers
      .filter(({ id, channel }) => !wasDeleted(stage, { channel, thread: id }))
      .filter(
        ({ id }) =>
          threads.find(({ thread }) => thread === id)?.log.filter(({ type }) => type === "opened").length !==
          1,
      )
      .map(({ id }) => `${topic} has the opener ${id}, and not one room under it`);
  });
}

function checkMarkers({ model, markers, workers, count }: Stage, posts: SeenPost[]): string[] {
  const prompts = [...model.requests, ...model.readings]
    .map(({ text }) => markersIn(text))
    .filter((found) => found.length > 0);
  count("prompts with a marker", prompts.length);
  return [
    ...prompts.filter((found) => found.length > 1).map((found) => `one prompt held ${found.join(" and ")}`),
    ...posts.flatMap(({ channel, text, files = [] }) =>
      markersIn([text, ...files.map((file) => file.text)].join(" "))
        .filter((marker) => marker !== markers.get(channel))
        .map((marker) => `${marker} was posted in ${channel}`),
    ),
    ...workers.flatMap(({ logs }) =>
      markersIn(logs.join()).map((marker) => `${marker} is in the operator's log`),
    ),
  ];
}
