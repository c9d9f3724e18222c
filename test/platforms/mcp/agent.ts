import { execFileSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, type TestContext } from "vitest";
import { openAgentTools } from "../../../src/app/agent-tools.ts";
import { createServer } from "../../../src/platforms/mcp/server.ts";
import { BIN, folderFor, optionsIn } from "../../cli/command.ts";
import { writeFiles } from "../../fakes/agents/agents.ts";
import { startFakeModel } from "../../fakes/model/model.ts";

function callsOf(client: Client) {
  return async (name: string, input: object = {}, options?: Parameters<Client["callTool"]>[1]) => {
    const result = await client.callTool({ name, arguments: { ...input } }, options);
    const data: any = result.structuredContent;
    return { ...data, text: (result.content[0] as { text: string }).text, isError: Boolean(result.isError) };
  };
}

/** A project inside a home folder, a fake model, and the means to connect the official client. */
export async function project(context: TestContext, files: Record<string, string | Uint8Array> = {}) {
  const home = realpathSync(folderFor(context, { "secret.txt": "zebra-secret" }));
  const folder = join(home, "shop");
  writeFiles(folder, { "README.md": "A shop.\n", ...files });
  const model = await startFakeModel();
  context.onTestFinished(async () => {
    await model.close();
    expect(model.violations).toEqual([]);
  });
  const env = { ...optionsIn(home).env, ...model.env } as Record<string, string>;
  const git = (...words: string[]) =>
    execFileSync("git", ["-c", "user.name=Sam", "-c", "user.email=sam@example.com", ...words], {
      cwd: folder,
      env: { PATH: process.env.PATH },
      encoding: "utf8",
      stdio: "pipe",
    });

  /** The server in this process, which is far cheaper. */
  async function connect(more: Record<string, string> = {}, { waitMs = 30_000, at = folder } = {}) {
    const errors: unknown[] = [];
    const onError = (error: unknown) => void errors.push(error);
    const tools = await openAgentTools({ ...env, ...more }, { folder: at, typed: at }, onError);
    const [ours, theirs] = InMemoryTransport.createLinkedPair();
    await createServer({ version: "0", waitMs, tools: async () => tools, onError }).connect(theirs);
    const client = new Client({ name: "test", version: "0" });
    await client.connect(ours);
    let closed: Promise<void> | undefined;
    const close = () => (closed ??= tools.close().then(() => client.close()));
    context.onTestFinished(() => close().then(() => expect(errors).toEqual([])));
    return { client, call: callsOf(client), close };
  }

  /** The real process. */
  async function start(more: Record<string, string> = {}, words: string[] = [], options = {}) {
    const transport = new StdioClientTransport({
      command: process.execPath,
      args: [BIN, "mcp", ...words],
      cwd: folder,
      env: { ...env, ...more },
    });
    const client = new Client({ name: "test", version: "0" }, options);
    await client.connect(transport);
    context.onTestFinished(() => client.close());
    return { client, call: callsOf(client), pid: transport.pid! };
  }

  const sent = () => JSON.stringify(model.requests.map(({ body }) => body));
  return { home, folder, model, env, git, connect, start, sent };
}
