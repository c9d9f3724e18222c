import { EventEmitter } from "node:events";
import type { Place } from "../../base/place.ts";
import { listOf } from "../../base/wording.ts";
import type { Platform } from "../../core/room/platform.ts";
import { createTerminal } from "../terminal/terminal.ts";

export interface AgentPlatform extends Platform {
  channel: Place;
  /** Emits a line under a thread's id whenever its room gets further. */
  progress: EventEmitter<Record<string, [line: string]>>;
}

/** The terminal's channel for this folder, with many threads. It keeps no post: a result is read from the log. */
export function createAgentPlatform(folder: string): AgentPlatform {
  const progress = new EventEmitter<Record<string, [line: string]>>().setMaxListeners(0);
  return {
    ...createTerminal(folder),
    staysInFolder: true,
    progress,
    async post({ thread = "" }, { key, speaker }) {
      if (speaker) progress.emit(thread, `${speaker.name} has spoken`);
      return { id: key };
    },
    async showThinking({ thread = "" }, names) {
      if (names.length > 0) progress.emit(thread, `Thinking: ${listOf(names)}`);
    },
    update: async () => {},
  };
}
