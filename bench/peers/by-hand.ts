// The two loops that anyone would write on the bare SDK.
import Anthropic from "@anthropic-ai/sdk";
import type { Persona } from "../../src/cast/cast.ts";
import { cacheOption, MAX_TOKENS, MODEL, type Peer, type PeerSetup, systemPrompt } from "./peer.ts";

/** One after another, each hearing those before. */
export const roundRobin: Peer = (setup) => {
  const { transcript, speak } = conversation(setup);
  return async (message, onVoice) => {
    transcript.push(`Sam: ${message}`);
    for (const persona of setup.cast) await speak(persona).then(onVoice);
  };
};

/** All at once, with nothing stored or posted: the floor for time. */
export const fanOut: Peer = (setup) => {
  const { transcript, speak } = conversation(setup);
  return async (message, onVoice) => {
    transcript.push(`Sam: ${message}`);
    await Promise.all(setup.cast.map((persona) => speak(persona).then(onVoice)));
  };
};

function conversation({ model, cached }: PeerSetup) {
  const client = new Anthropic({ baseURL: model.url, apiKey: model.env.ANTHROPIC_API_KEY, authToken: null });
  const transcript: string[] = [];
  async function speak(persona: Persona): Promise<void> {
    const reply = await client.messages
      .stream({
        model: MODEL,
        max_tokens: MAX_TOKENS,
        system: systemPrompt(persona),
        messages: [{ role: "user", content: transcript.map((text) => ({ type: "text", text })) }],
        ...cacheOption(cached),
      })
      .finalText();
    transcript.push(`${persona.name}: ${reply}`);
  }
  return { transcript, speak };
}
