import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";
import { messageOf } from "../../../base/problem.ts";
import { unlessAborted } from "../../../base/unless-aborted.ts";
import { pathInside } from "../../../material/tree.ts";
import { t } from "../lines.ts";
import { prompt as prompts } from "../prompts.ts";
import { ProcessTree } from "./process-tree.ts";
import { AgentFailure, type Launch, MOST_OUTPUT, type Refused, type Session, waitUpTo } from "./session.ts";

const { agent: AGENT, client: CLIENT } = acp.methods;
/** The pipe closes a moment before we learn how the program ended. */
const EXIT_WAIT_MS = 500;
const CHANGES = ["edit", "delete", "move", "execute"] as const;
/** The id of Codex's refusal that ends the whole turn. It has the same kind as those that do not. */
const ENDS_TURN = "cancel";
const MOST_RESUMPTIONS = 5;

interface Live {
  tree: ProcessTree;
  connection: acp.ClientConnection;
  session: Promise<acp.ActiveSession>;
}

/** One process and one session over the Agent Client Protocol, kept from turn to turn. */
export class AcpSession implements Session {
  remembers = false;
  readonly refused: Refused[] = [];
  readonly #command: string[];
  readonly #launch: Launch;
  #live: Live | undefined;
  #refusals = 0;

  constructor(command: string[], launch: Launch) {
    this.#command = command;
    this.#launch = launch;
  }

  async ask(prompt: string, timeUp: AbortSignal): Promise<string> {
    const live = (this.#live ??= this.#start());
    const { tree, connection } = live;
    // A grandchild can hold the pipe open after the agent has died.
    const died = tree.exited.then((how) => Promise.reject(tree.failure(how ?? t("failure.noAnswer"))));
    const turn = Promise.race([live.session.then((session) => this.#answer(prompt, session, timeUp)), died]);
    try {
      const text = await unlessAborted(turn, timeUp);
      this.remembers = true;
      return text;
    } catch (error) {
      if (timeUp.aborted) {
        void live.session
          .then(({ sessionId }) => connection.agent.notify(AGENT.session.cancel, { sessionId }))
          .catch(() => {});
        await waitUpTo(this.#launch.drainMs, turn);
      }
      if (timeUp.aborted || error instanceof AgentFailure) throw error;
      if (connection.signal.aborted) await waitUpTo(EXIT_WAIT_MS, died);
      const how = await Promise.race([tree.exited, Promise.resolve(undefined)]);
      throw how ? tree.failure(how) : tree.failure(t("failure.error"), messageOf(error));
    }
  }

  async close(): Promise<void> {
    await this.#live?.tree.end();
    this.#live?.connection.close();
  }

  /** An agent whose turn ended because we refused it something is asked to go on. */
  async #answer(prompt: string, session: acp.ActiveSession, timeUp: AbortSignal): Promise<string> {
    for (let resumptions = 0; ; resumptions++) {
      const refusals = this.#refusals;
      const { text, reason } = await turnOf(resumptions === 0 ? prompt : prompts("refused"), session);
      if (reason === "end_turn") return text;
      const endedByRefusal = reason === "cancelled" && this.#refusals > refusals && !timeUp.aborted;
      if (!endedByRefusal || resumptions === MOST_RESUMPTIONS)
        throw new AgentFailure(t("failure.abnormalEnd", { reason }));
    }
  }

  #start(): Live {
    const tree = new ProcessTree(this.#command, this.#launch);
    const refuse = (what: Refused) => (): never => {
      this.refused.push(what);
      throw new acp.RequestError(-32601, "This audit is read-only.");
    };
    const output = Readable.toWeb(tree.child.stdout) as ReadableStream<Uint8Array>;
    const connection = acp
      .client({ name: "partyline" })
      .onRequest(CLIENT.session.requestPermission, ({ params }) => this.#decide(params))
      .onRequest(CLIENT.fs.writeTextFile, refuse("edit"))
      .onRequest(CLIENT.terminal.create, refuse("execute"))
      .connect(acp.ndJsonStream(Writable.toWeb(tree.child.stdin), output));
    const session = connection.agent
      .request(AGENT.initialize, { protocolVersion: acp.PROTOCOL_VERSION, clientCapabilities: {} })
      .then(() => connection.agent.buildSession(this.#launch.folder).start());
    return { tree, connection, session };
  }

  /** Only reading inside the copy is allowed, and only once at a time. */
  #decide({ toolCall, options }: acp.RequestPermissionRequest): acp.RequestPermissionResponse {
    const { kind, locations } = toolCall;
    const reads = kind === "read" || kind === "search";
    const places = (locations ?? []).map(({ path }) => pathInside(this.#launch.folder, path));
    const isAllowed = reads && places.length > 0 && places.every(Boolean);
    if (!isAllowed)
      this.refused.push(reads ? "readOutside" : (CHANGES.find((change) => change === kind) ?? "other"));
    const fitting = options.filter((offered) => offered.kind === (isAllowed ? "allow_once" : "reject_once"));
    const option = fitting.find(({ optionId }) => optionId !== ENDS_TURN) ?? fitting[0];
    if (!isAllowed || !option) this.#refusals++;
    return {
      outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" },
    };
  }
}

async function turnOf(
  prompt: string,
  session: acp.ActiveSession,
): Promise<{ text: string; reason: acp.StopReason }> {
  // Its failure reaches us through the updates.
  session.prompt(prompt).catch(() => {});
  let text = "";
  for (;;) {
    const message = await session.nextUpdate();
    if (message.kind === "stop") return { text, reason: message.stopReason };
    const { update } = message;
    // What it says between tools is commentary, and the answer comes last.
    if (update.sessionUpdate === "tool_call") text = "";
    if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text")
      text += update.content.text;
    if (text.length > MOST_OUTPUT) throw new AgentFailure(t("failure.endless"));
  }
}
