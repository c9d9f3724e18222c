import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { filesUnder, Scratch } from "../../material/repository.ts";
import type { Session } from "./agents/session.ts";
import { changedFiles, copyFiles, type Fingerprint, fingerprintOf, repositoryFiles } from "./repository.ts";
import { type RequestFile, REQUEST_FOLDER } from "./request-files.ts";

/** Agents run the hooks, plugins and servers that these name, so the audited code's own are kept from them. */
const AGENT_SETTINGS = /(^|\/)(\.(claude|codex|gemini|opencode)\/|(\.mcp\.json|opencode\.jsonc?)$)/i;

export interface CopySources {
  repository?: string;
  /** Folders that are not copied. */
  except: string[];
  requestFiles: RequestFile[];
}

/** An outside agent's own copy, so that what one writes no other reads. */
export interface AgentCopy {
  folder: string;
  fingerprint: Fingerprint;
  session?: Session;
}

/** One audit's throwaway copies of the repository, and the agents in them. All can be made again at any time. */
export class Copies {
  /** The copy that personas and the host read. */
  readonly folder: string;
  readonly #scratch: Scratch;
  readonly #sources: CopySources;
  readonly #agentCopies = new Map<string, Promise<AgentCopy>>();
  #original: Fingerprint = new Map();

  private constructor(scratch: Scratch, sources: CopySources) {
    this.#scratch = scratch;
    this.#sources = sources;
    this.folder = join(scratch.folder, "repository");
  }

  static async open(sources: CopySources): Promise<Copies> {
    const copies = new Copies(await Scratch.make(), sources);
    try {
      copies.#original = await copies.#fingerprintOriginal();
      await copyFiles(
        sources.repository ?? "",
        [...copies.#original.keys()].filter((file) => file.split("/")[0] !== REQUEST_FOLDER),
        copies.folder,
      );
      await mkdir(join(copies.folder, REQUEST_FOLDER));
      for (const file of sources.requestFiles) {
        const content = file.kind === "text" ? file.text : Buffer.from(file.base64, "base64");
        await writeFile(join(copies.folder, REQUEST_FOLDER, file.name), content);
      }
      return copies;
    } catch (error) {
      await copies.close();
      throw error;
    }
  }

  copyFor(agent: string): Promise<AgentCopy> {
    const copy =
      this.#agentCopies.get(agent) ?? this.#makeAgentCopy(join(this.#scratch.folder, `agent-${agent}`));
    this.#agentCopies.set(agent, copy);
    return copy;
  }

  /** The files that have changed since the last look, in an agent's copy and in the repository itself. */
  async changesAt(copy: AgentCopy): Promise<{ copy: string[]; original: string[] }> {
    const [now, original] = await Promise.all([
      fingerprintAll(copy.folder),
      this.#fingerprintOriginal().catch((): Fingerprint => new Map()),
    ]);
    const changes = {
      copy: changedFiles(copy.fingerprint, now),
      original: changedFiles(this.#original, original),
    };
    copy.fingerprint = now;
    this.#original = original;
    return changes;
  }

  async close(): Promise<void> {
    await Promise.allSettled(
      [...this.#agentCopies.values()].map(async (copy) => (await copy).session?.close()),
    );
    await this.#scratch.remove();
  }

  async #makeAgentCopy(folder: string): Promise<AgentCopy> {
    const files = (await filesUnder(this.folder)).filter((file) => !AGENT_SETTINGS.test(file));
    await copyFiles(this.folder, files, folder);
    return { folder, fingerprint: await fingerprintAll(folder) };
  }

  async #fingerprintOriginal(): Promise<Fingerprint> {
    const { repository, except } = this.#sources;
    return repository ? fingerprintOf(repository, await repositoryFiles(repository, except)) : new Map();
  }
}

const fingerprintAll = async (folder: string): Promise<Fingerprint> =>
  fingerprintOf(folder, await filesUnder(folder));

/** Long enough for the next step to begin. An audit that waits, however that came about, holds nothing. */
const LINGER_MS = 3_000;

interface Held {
  copies: Promise<Copies>;
  users: number;
  timer?: NodeJS.Timeout;
}

/** The copies of the audits under way. They are made when a step needs them, and removed when none does. */
export class CopiesPool {
  readonly #held = new Map<string, Held>();

  async use<T>(
    key: string,
    sources: () => CopySources,
    signal: AbortSignal,
    work: (copies: Copies) => Promise<T>,
  ): Promise<T> {
    const held = this.#held.get(key) ?? { copies: Copies.open(sources()), users: 0 };
    this.#held.set(key, held);
    clearTimeout(held.timer);
    held.users++;
    const release = (): Promise<void> => this.#close(key, held);
    const onStop = (): void => void release();
    signal.addEventListener("abort", onStop);
    try {
      const copies = await held.copies.catch(async (error: unknown) => {
        await release();
        throw error;
      });
      signal.throwIfAborted();
      return await work(copies);
    } finally {
      signal.removeEventListener("abort", onStop);
      if (signal.aborted) await release();
      else if (--held.users === 0) held.timer = setTimeout(onStop, LINGER_MS).unref();
    }
  }

  async close(key: string): Promise<void> {
    const held = this.#held.get(key);
    if (held) await this.#close(key, held);
  }

  async #close(key: string, held: Held): Promise<void> {
    if (this.#held.get(key) === held) this.#held.delete(key);
    await held.copies.then((copies) => copies.close()).catch(() => {});
  }
}
