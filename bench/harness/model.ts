import {
  type FakeModel,
  type FakeModelOptions,
  type ModelRequest,
  startFakeModel,
} from "../../test/fakes/model/model.ts";
import { prose } from "../inputs/prose.ts";
import { LOOKING, structuredAnswer } from "./answers.ts";
import { sum } from "./measuring.ts";

export interface Speed {
  firstTokenMs: number;
  tokensPerSecond: number;
}

export const LIFELIKE: Speed = { firstTokenMs: 600, tokensPerSecond: 60 };
export const INSTANT: Speed = { firstTokenMs: 0, tokensPerSecond: Infinity };

const REPLY_TOKENS = 80;

/** The loopback model. Every voice says 80 tokens, and never the same ones. */
export async function startModel(speed: Speed, chat?: FakeModelOptions["chat"]): Promise<FakeModel> {
  const model = await startFakeModel({ ...speed, chat });
  let replies = 0;
  const reply = (): string => prose(REPLY_TOKENS, `reply ${++replies}`);
  model.script((request) => {
    if (request.schema) return structuredAnswer(request, reply);
    const { speakers, body, toolResults } = request;
    if (body.tools && toolResults.length === 0) return { tools: LOOKING };
    return speakers.length > 1 ? speakers.map((name) => `${name}: ${reply()}`).join("\n\n") : reply();
  });
  model.read(() => ({ json: { to: "personas", commands: [] } }));
  return model;
}

/** A call for a persona's words, and not for memory, a summary or the record. */
export const isVoice = ({ speakers }: ModelRequest): boolean => speakers.length > 0;

/** All that was sent, whatever the cache held. */
export const tokensSent = (requests: ModelRequest[]): number =>
  sum(
    requests.map(
      ({ usage }) => usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
    ),
  );
