import { EventEmitter, once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { PromptCache, sizeOf } from "./cache.ts";
import { sendChatError, sendChatReply } from "./chat-reply.ts";
import { brokenChatRule, type ChatDialect, chatAsMessages, describeServer, unknownTo } from "./chat-rules.ts";
import { minimalInstance } from "./instance.ts";
import { type Reply, type RichReply, sendError, sendReply } from "./reply.ts";
import { blocksOf, type Body, brokenCountRule, brokenRule, isKnownModel, promptOf } from "./rules.ts";

export interface ModelRequest {
  body: Body;
  headers: IncomingHttpHeaders;
  model: string;
  maxTokens: number;
  /** It was told to use no more tools. */
  mustAnswer: boolean;
  /** The whole prompt: the rules, every block and any tool results. */
  text: string;
  /** The last text block that the caller wrote, so still the task in a later round of a tool loop. */
  task: string;
  /** The names in `Speak as …`; empty for the host's paperwork. */
  speakers: string[];
  /** The JSON schema asked for, as a format or at the end of the task. */
  schema?: Body;
  /** Its top-level field names, to tell one kind of structured request from another. */
  fields: string[];
  /** What the tools returned so far, oldest first. */
  toolResults: string[];
  usage: ReturnType<PromptCache["account"]>["usage"] & { server_tool_use?: Body };
  /** The text sent back so far. */
  reply: string;
  /** The client hung up before the reply ended. */
  aborted: boolean;
  /** From `Date.now()`, so they compare across processes. */
  arrivedAt: number;
  firstTokenAt?: number;
  lastTokenAt?: number;
}

/** Returns nothing to leave the request to an older script, and in the end to the default reply. */
export type Script = (
  request: ModelRequest,
) => Reply | undefined | false | Promise<Reply | undefined | false>;

export interface FakeModelOptions {
  firstTokenMs?: number;
  tokensPerSecond?: number;
  /** Like llama.cpp or Ollama: sees only a schema in the prompt, and wraps its JSON in chatter. */
  ignoresSchemas?: boolean;
  /** Like many gateways: has no `count_tokens`, or one that passes over files. */
  counts?: "nothing" | "text";
  /** The key that it wants, or `false` to take any. */
  key?: string | false;
  /** Speaks Chat Completions and not the Messages API, in this vendor's way. */
  chat?: ChatDialect;
  /** Refuses a prompt of more tokens as llama.cpp does or, as Ollama, cuts it in silence. */
  context?: number;
  /** Works on one request, while others wait or are turned away. */
  oneAtATime?: "queues" | "refuses";
}

export type FakeModel = Awaited<ReturnType<typeof startFakeModel>>;

/**
 * A strict model server on loopback: the Messages API or, with `chat`, Chat Completions.
 *
 *     const model = await startFakeModel();
 *     model.script(({ speakers }) => speakers.includes("Vex") && "Rotate the keys.");
 *     model.script(({ fields }) => fields.includes("position") && { json: { position: "A" } });
 *     const gate = holdBack();
 *     model.script(() => ({ chunks: ["Mary: One.\n\nJohn:", gate, " Two."] }));
 *     await model.waitFor(({ speakers }) => speakers.includes("Mary"));
 *     gate.release();
 */
export async function startFakeModel(options: FakeModelOptions = {}) {
  const { firstTokenMs = 0, tokensPerSecond = Infinity, key = "sk-ant-fake-key" } = options;
  const requests: ModelRequest[] = [];
  const readings: ModelRequest[] = [];
  const weighings: ModelRequest[] = [];
  const counts: Body[] = [];
  const countErrors: NonNullable<RichReply["error"]>[] = [];
  const violations: string[] = [];
  const scripts = new Set<Script>();
  const readingScripts = new Set<Script>();
  const weighingScripts = new Set<Script>();
  const cache = new PromptCache();
  const arrivals = new EventEmitter().setMaxListeners(0);
  const { chat, context = Infinity } = options;
  const [refusal, answer] = chat ? [sendChatError, sendChatReply(chat)] : [sendError, sendReply];
  let busy: Promise<unknown> | undefined;
  let lines = 0;

  function defaultReply({ schema, speakers }: ModelRequest): Reply {
    if (schema) {
      const json = minimalInstance(schema);
      return options.ignoresSchemas ? `Here it is:\n\`\`\`json\n${JSON.stringify(json)}\n\`\`\`` : { json };
    }
    if (speakers.length > 1) return speakers.map((name) => `${name}: ${lineFor(name, ++lines)}`).join("\n\n");
    return lineFor(speakers[0] ?? "the host", ++lines);
  }

  function keptWith(request: ModelRequest): [ModelRequest[], Set<Script>] {
    if (isReading(request)) return [readings, readingScripts];
    return request.fields.includes("undisputed") ? [weighings, weighingScripts] : [requests, scripts];
  }

  async function replyTo(request: ModelRequest): Promise<RichReply> {
    let reply: Awaited<ReturnType<Script>>;
    for (const script of [...keptWith(request)[1]].reverse()) {
      reply = await script(request);
      if (reply || reply === "") break;
    }
    const rich = asRich(reply || (reply === "" ? "" : {}));
    const wordless = [rich.text, rich.json, rich.chunks, rich.tools, rich.error].every(
      (part) => part === undefined,
    );
    return wordless ? { ...asRich(defaultReply(request)), ...rich } : rich;
  }

  function count(body: Body, response: ServerResponse) {
    counts.push(body);
    const error = countErrors.shift();
    if (error) return sendError(response, error);
    const blocks = promptOf(body).filter(({ source }) => !source || options.counts !== "text");
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify({ input_tokens: blocks.reduce((sum, block) => sum + sizeOf(block), 0) }));
  }

  async function serve(incoming: IncomingMessage, response: ServerResponse) {
    const bytes = await buffer(incoming).catch(() => undefined);
    if (!bytes) return;
    const arrivedAt = Date.now();
    const refuse = (status: number, message: string) => refusal(response, { status, message });
    if (key && incoming.headers.authorization !== `Bearer ${key}` && incoming.headers["x-api-key"] !== key)
      return refuse(401, "invalid API key");
    const path = incoming.url?.split("?")[0];
    const about = chat && describeServer(path, options);
    if (about)
      return void response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(about));
    const isCount = !chat && path === "/v1/messages/count_tokens" && options.counts !== "nothing";
    const isCall = path === (chat ? "/v1/chat/completions" : "/v1/messages");
    if (incoming.method !== "POST" || (!isCall && !isCount)) return refuse(404, "Not found");
    const body: Body = JSON.parse(bytes.toString());
    const broken =
      bytes.length > 32e6
        ? "Request exceeds the maximum size"
        : chat
          ? brokenChatRule(body)
          : (isCount ? brokenCountRule : brokenRule)(body);
    if (broken) {
      violations.push(broken);
      return refuse(bytes.length > 32e6 ? 413 : 400, broken);
    }
    if (!isKnownModel(body.model)) return refuse(404, `model: ${body.model}`);
    if (isCount) return count(body, response);

    const unknown = chat && unknownTo(chat, body);
    if (unknown) return refuse(400, unknown);

    const plain = chat ? chatAsMessages(body) : body;
    const size = promptOf(plain).reduce((sum, block) => sum + sizeOf(block), 0);
    if (size > context && chat !== "ollama")
      return refuse(400, `request (${size} tokens) exceeds the available context size (${context} tokens)`);
    if (options.oneAtATime) {
      if (busy && options.oneAtATime === "refuses") return refuse(503, "server busy");
      const [before, over] = [busy, once(response, "close")];
      const turn = Promise.all([before, over]).then(() => busy === turn && (busy = undefined));
      busy = turn;
      await before;
      if (response.destroyed) return;
    }
    if (size > context) plain.messages[0].content = plain.messages[0].content.slice(-1);

    const { usage, commit } = cache.account(plain);
    const request: ModelRequest = {
      ...read(plain, options),
      body,
      headers: incoming.headers,
      usage,
      reply: "",
      aborted: false,
      arrivedAt,
    };
    keptWith(request)[0].push(request);
    arrivals.emit("request");
    let reply: RichReply = {};
    response.on("close", () => (request.aborted = !response.writableEnded && !reply.cut));
    reply = await replyTo(request);
    await reply.hold;
    if (!reply.error)
      return answer(response, request, reply, { firstTokenMs, tokensPerSecond, begin: commit });
    Object.assign(usage, { input_tokens: 0, cache_creation_input_tokens: 0, cache_read_input_tokens: 0 });
    refusal(response, reply.error);
  }

  const server = createServer({ keepAliveTimeout: 60_000 }, (incoming, response) => {
    serve(incoming, response).catch((error) => {
      violations.push(`The fake model or a script threw: ${error.stack}`);
      response.destroy();
    });
  });
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 2048 }), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const provider = (name: string): Record<string, string> => {
    const prefix = `PARTY_PROVIDER_${name.toUpperCase()}`;
    return {
      [`${prefix}_URL`]: `${url}/v1`,
      [`${prefix}_API`]: chat ? "openai" : "anthropic",
      ...(key && { [`${prefix}_KEY`]: key }),
    };
  };

  return {
    url,
    /** Settings that point the bot here. */
    // Test messages name real hosts, which a bot that is given this model must never contact.
    env: {
      PARTY_LINKS: "off",
      ...(chat
        ? { ...provider("fake"), PARTY_MODEL: `fake/${chat === "openai" ? "gpt-5" : "tiny"}` }
        : { ANTHROPIC_BASE_URL: url, ...(key && { ANTHROPIC_API_KEY: key }) }),
    } as Record<string, string>,
    /** Settings that make this the provider of that name. */
    provider,
    /** Every request that passed the rules, in order of arrival, except the host's readings and weighings. */
    requests,
    /** The host's readings. Only `read` answers them; by default they leave a message to the exact grammar. */
    readings,
    /** Answers readings: by a script, or with the answer for the first of these words that the message holds. */
    read(answers: Script | Record<string, Body>) {
      const script: Script =
        typeof answers === "function"
          ? answers
          : ({ task }) => {
              const message = task.slice(task.lastIndexOf("<message "));
              const [, answer] = Object.entries(answers).find(([words]) => message.includes(words)) ?? [];
              return answer && { json: { commands: [], ...answer } };
            };
      readingScripts.add(script);
      return () => void readingScripts.delete(script);
    },
    /** The host's calls after a round. Only `weigh` answers them; by default they find nothing. */
    weighings,
    weigh: (script: Script) => void weighingScripts.add(script),
    /** Every request to count tokens. */
    counts,
    /** The next counts fail with these, in order. */
    countErrors,
    /** Requests that the real API would have refused. A test should end with none. */
    violations,
    /** The newest script that returns something wins. Returns a function that removes it. */
    script(script: Script) {
      scripts.add(script);
      return () => void scripts.delete(script);
    },
    /** Uses `reply` for the next request that matches, and then no more. */
    once(reply: Reply, matches: (request: ModelRequest) => unknown = () => true) {
      const script: Script = (request) => Boolean(matches(request)) && scripts.delete(script) && reply;
      scripts.add(script);
    },
    /** The first request that matches, past or to come. */
    async waitFor(matches: (request: ModelRequest) => unknown = () => true): Promise<ModelRequest> {
      while (!requests.some(matches)) await once(arrivals, "request");
      return requests.find(matches)!;
    },
    /** Uncached tokens + 1.25 x cache writes + 0.1 x cache reads. */
    billedInput: (some = [...requests, ...readings, ...weighings]) =>
      some.reduce(
        (sum, { usage }) =>
          sum +
          usage.input_tokens +
          1.25 * usage.cache_creation_input_tokens +
          0.1 * usage.cache_read_input_tokens,
        0,
      ),
    /** As if five idle minutes had passed. */
    expireCache: () => cache.clear(),
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };
}

/** A promise for a reply's `hold` or `chunks` that resolves when the test calls `release`. */
export function holdBack() {
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  return Object.assign(held, { release });
}

const isReading = ({ task }: ModelRequest) => task.startsWith("Read for the host.");

const asRich = (reply: Reply): RichReply => (typeof reply === "string" ? { text: reply } : reply);

function read(body: Body, { ignoresSchemas }: FakeModelOptions) {
  const blocks = promptOf(body);
  const resultOf = (block: Body) =>
    blocksOf(block.content)
      .map((part) => part.text)
      .join("\n");
  const asked = body.messages
    .filter(({ role }) => role === "user")
    .flatMap(({ content }) => blocksOf(content));
  const task: string = asked.findLast((block) => block.type === "text")?.text ?? "";
  const inPrompt = /<schema>\n(.*)\n<\/schema>/.exec(task)?.[1];
  const schema =
    (!ignoresSchemas && body.output_config?.format?.schema) || (inPrompt && JSON.parse(inPrompt));
  return {
    model: body.model as string,
    maxTokens: body.max_tokens as number,
    mustAnswer: body.tool_choice?.type === "none",
    text: blocks
      .flatMap((block) => (block.type === "tool_result" ? resultOf(block) : (block.text ?? [])))
      .join("\n\n"),
    task,
    speakers: /^Speak as (.+?)(?<!\b(?:Dr|Mrs?|Ms|St|Prof))\.(?:\s|$)/.exec(task)?.[1]?.split(", ") ?? [],
    schema,
    fields: Object.keys(schema?.properties ?? {}),
    toolResults: blocks.filter((block) => block.type === "tool_result").map(resultOf),
  };
}

const WORDS = [
  "budgets latency caching onboarding logging pricing backups".split(" "),
  "outweigh hide delay complicate undermine".split(" "),
  "retries alerts quotas drafts exports queues tokens tickets audits sessions rollbacks".split(" "),
];

/** Lines share few words, so that a check for talk that repeats itself lets them pass. */
const lineFor = (name: string, count: number) =>
  `Point ${count} from ${name}, ${WORDS.map((words) => words[count % words.length]).join(" ")}.`;
