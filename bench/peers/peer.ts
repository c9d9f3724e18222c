import type { Persona } from "../../src/cast/cast.ts";
import type { FakeModel } from "../../test/fakes/model/model.ts";

export interface PeerSetup {
  model: FakeModel;
  cast: Persona[];
  /** Switches on the API's automatic prompt cache, which no peer does by itself. */
  cached: boolean;
}

/** One round of a conversation: every persona answers `message`, and `onVoice` is called as each has. */
export type Round = (message: string, onVoice: () => void) => Promise<void>;
export type Peer = (setup: PeerSetup) => Round;

export const MODEL = "claude-haiku-5-5";
export const MAX_TOKENS = 1024;

export const cacheOption = (cached: boolean): { cache_control?: { type: "ephemeral" } } =>
  cached ? { cache_control: { type: "ephemeral" } } : {};

/** The same card that we use, and none of our house rules. */
export const systemPrompt = ({ name, title, persona }: Persona): string =>
  `You are ${name}, ${title}. ${persona}\nAnswer the team in about 80 words.`;
