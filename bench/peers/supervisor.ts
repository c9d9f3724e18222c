import { ChatAnthropic } from "@langchain/anthropic";
import { MemorySaver } from "@langchain/langgraph";
import { createSupervisor } from "@langchain/langgraph-supervisor";
import { createReactAgent } from "@langchain/langgraph/prebuilt";
import { cacheOption, MAX_TOKENS, MODEL, type Peer, systemPrompt } from "./peer.ts";

// Any one of these would send the run to LangSmith.
for (const name of ["LANGSMITH_TRACING", "LANGCHAIN_TRACING"]) {
  process.env[name] = process.env[`${name}_V2`] = "false";
}

/** LangGraph's supervisor, as its README sets it up. It keeps only each agent's last message. */
export const supervisor: Peer = ({ model, cast, cached }) => {
  const names = cast.map(({ name }) => name);
  const llm = new ChatAnthropic({
    model: MODEL,
    maxTokens: MAX_TOKENS,
    anthropicApiUrl: model.url,
    apiKey: model.env.ANTHROPIC_API_KEY,
    invocationKwargs: cacheOption(cached),
  });
  const graph = createSupervisor({
    llm,
    agents: cast.map((persona) =>
      createReactAgent({ llm, tools: [], name: persona.name, prompt: systemPrompt(persona) }),
    ),
    prompt: `Have each of ${names.join(", ")} answer the latest message once, and then say "Done."`,
    outputMode: "last_message",
  }).compile({ checkpointer: new MemorySaver() });

  // The model is a perfect supervisor: it never repeats or skips anyone, and spends no words on choosing.
  let waiting: string[] = [];
  model.script(({ body }) => {
    if (!body.tools?.length) return false;
    const next = waiting.shift();
    return next ? { tools: [{ name: `transfer_to_${next.toLowerCase()}`, input: {} }] } : "Done.";
  });

  return async (message, onVoice) => {
    waiting = [...names];
    const updates = await graph.stream(
      { messages: [{ role: "user", content: message }] },
      { streamMode: "updates", configurable: { thread_id: "room" } },
    );
    for await (const update of updates) if (names.some((name) => name in update)) onVoice();
  };
};
