import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { createServices } from "../../../src/app/services.ts";
import { Environment } from "../../../src/base/environment.ts";
import type { Place } from "../../../src/base/place.ts";
import { createInbox } from "../../../src/core/commands/inbox.ts";
import { roomKey } from "../../../src/core/log/rooms.ts";
import type { Message, Platform, Post } from "../../../src/core/room/platform.ts";
import { workRoom } from "../../../src/core/room/worker.ts";
import { workReminders } from "../../../src/features/actions/reminders.ts";
import { workSchedule } from "../../../src/features/schedule/worker.ts";
import { startFakeModel } from "../../fakes/model/model.ts";
import { silentTelemetry } from "../../fakes/store.ts";

export const CHANNEL: Place = { platform: "slack", workspace: "W", channel: "C" };
const person = (name: string) => ({ id: `id-${name}`, name });

/** The real services on a platform in memory. No queue runs, so a test says when each job does. */
export async function handDrivenBot(settings: Record<string, string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "partyline-"));
  const model = await startFakeModel();
  const posts: (Post & { id: string; thread?: string; at: number })[] = [];
  const history: Message[] = [];
  let events = 0;
  const platform: Platform = {
    name: "slack",
    pace: [],
    fits: () => true,
    start: async () => {},
    stop: async () => {},
    connected: () => true,
    async post({ thread }, post) {
      posts.push({ ...post, id: `post-${posts.length}`, thread, at: Date.now() });
      return { id: posts.at(-1)!.id };
    },
    update: async () => {},
    findPost: async (_, { key }) => posts.find((post) => post.key === key),
    openThread: async (_, id) => id,
    history: async ({ thread }, { since = 0 } = {}) =>
      history.filter(({ at, place }) => at >= since && (!thread || place.thread === thread)),
    acknowledge: async () => {},
    isModerator: async (_, { name }) => name === "Morgan",
    findPeople: async (_, name) => ["Sam", "Lee", "Morgan"].filter((each) => each === name).map(person),
    timeZone: async ({ name }) => (name === "Lee" ? "Asia/Tokyo" : "Europe/Berlin"),
  };
  const environment = new Environment({ PARTY_DATA_DIR: folder, ...model.env, ...settings }, folder);
  const services = await createServices(environment, {
    telemetry: silentTelemetry,
    platforms: [platform],
    onFileProblems: () => {},
  });
  onTestFinished(async () => {
    await Promise.all([services.store.close(), model.close()]);
    rmSync(folder, { recursive: true, force: true });
  });
  const inbox = createInbox(services, platform, AbortSignal.abort());
  const job = (key: string) => ({ key, onWake: () => {}, closing: new AbortController().signal });

  /** A message that only the history holds. */
  function write(name: string, text: string, place: Partial<Place> = {}): Message {
    const id = `message-${++events}`;
    const link = `https://chat.example/${id}`;
    history.push({
      id,
      place: { ...CHANNEL, ...place },
      author: person(name),
      at: Date.now(),
      text,
      mentions: [],
      uploads: [],
      link,
    });
    return history.at(-1)!;
  }

  return {
    services,
    platform,
    model,
    posts,
    folder,
    inbox,
    write,
    say: async (name: string, text: string, thread?: string) => {
      const message = write(name, text, { thread });
      await inbox.receive({ ...message, type: "message" });
      return message;
    },
    /** Resolves to the private answer. */
    async command(text: string, name = "Sam", thread?: string) {
      const answers: string[] = [];
      const reply = async (post: Post) => void answers.push(post.text);
      const place = { ...CHANNEL, thread };
      await inbox.receive({
        type: "command",
        id: `command-${++events}`,
        place,
        author: person(name),
        text,
        uploads: [],
        reply,
      });
      return answers.join("\n");
    },
    room: (thread: string) => services.rooms.read(roomKey({ ...CHANNEL, thread })),
    workRoom: (thread: string) => workRoom(services, job(roomKey({ ...CHANNEL, thread }))),
    workSchedule: (id = 1) => workSchedule(services, job(`schedule:slack/W/C/${id}`)),
    workReminders: () => workReminders(services, job("reminders:slack/W/C")),
    openers: () =>
      posts.filter(({ thread, buttons }) => !thread && buttons?.some(({ command }) => command === "end")),
  };
}
