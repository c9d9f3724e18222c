import { randomUUID } from "node:crypto";
import { sha256 } from "../../base/digest.ts";
import type { Place } from "../../base/place.ts";
import type { Platform, Post } from "../../core/room/platform.ts";
import type { Screen } from "./screen.ts";

/** A topic is in every prompt, so it must fit one. */
export const MOST_COMMAND_BYTES = 200_000;

export interface Terminal extends Platform {
  /** The folder that the command runs in is its channel, so each project has its own memory. */
  channel: Place;
  /** The one thread that this run opens. */
  thread: string;
  posts: Post[];
}

/** A platform with one person, who is not there to answer. */
export function createTerminal(folder: string, screen?: Screen, thread: string = randomUUID()): Terminal {
  const posts: Post[] = [];
  return {
    name: "terminal",
    channel: {
      platform: "terminal",
      workspace: "local",
      channel: sha256(folder).slice(0, 16),
    },
    thread,
    posts,
    operatorOnly: true,
    inShell: true,
    unattended: true,
    pace: [],
    fits: () => true,
    start: async () => {},
    stop: async () => {},
    connected: () => true,
    async post(_, post) {
      posts.push(post);
      if (post.text) screen?.post(post.speaker, post.text);
      return { id: post.key };
    },
    async update(_, id, { text, buttons }) {
      const index = posts.findIndex(({ key }) => key === id);
      const before = posts[index];
      if (before) posts[index] = { ...before, text, buttons };
      // What is printed cannot be replaced, so new words follow it.
      if (text && text !== before?.text) screen?.post(undefined, text);
    },
    findPost: async () => undefined,
    openThread: async () => thread,
    history: async () => [],
    acknowledge: async () => {},
    isModerator: async () => true,
    timeZone: async () => Intl.DateTimeFormat().resolvedOptions().timeZone,
    draft: (_, speaker, text) => screen?.draft(speaker, text),
  };
}
