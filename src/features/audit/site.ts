import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  changedFiles,
  copyFiles,
  filesUnder,
  type Fingerprint,
  fingerprintOf,
  repositoryFiles,
  Scratch,
} from "../../material/repository.ts";
import type { Session } from "./agents/session.ts";
import { type Paper, PAPERS_FOLDER } from "./papers.ts";

/** Agents run the hooks, plugins and servers that these name, so the audited code's own are kept from them. */
const AGENT_SETTINGS = /(^|\/)(\.(claude|codex|gemini|opencode)\/|(\.mcp\.json|opencode\.jsonc?)$)/i;

export interface Sources {
  repository?: string;
  /** Folders that are not copied. */
  except: string[];
  papers: Paper[];
}

/** An outside agent's own copy, so that what one writes no other reads. */
export interface Desktop {
  folder: string;
  fingerprint: Fingerprint;
  session?: Session;
}

/** What an audit holds outside the log: copies and live agents. All of it can be made again at any time. */
export class Site {
  /** The copy that personas and the host read. */
  readonly folder: string;
  readonly #scratch: Scratch;
  readonly #sources: Sources;
  readonly #desktops = new Map<string, Promise<Desktop>>();
  #original: Fingerprint = new Map();

  private constructor(scratch: Scratch, sources: Sources) {
    this.#scratch = scratch;
    this.#sources = sources;
    this.folder = join(scratch.folder, "repository");
  }

  static async open(sources: Sources): Promise<Site> {
    const site = new Site(await Scratch.make(), sources);
    try {
      site.#original = await site.#lookAtOriginal();
      await copyFiles(
        sources.repository ?? "",
        [...site.#original.keys()].filter((file) => file.split("/")[0] !== PAPERS_FOLDER),
        site.folder,
      );
      await mkdir(join(site.folder, PAPERS_FOLDER));
      for (const paper of sources.papers) {
        const content = paper.kind === "text" ? paper.text : Buffer.from(paper.base64, "base64");
        await writeFile(join(site.folder, PAPERS_FOLDER, paper.name), content);
      }
      return site;
    } catch (error) {
      await site.close();
      throw error;
    }
  }

  desktopOf(agent: string): Promise<Desktop> {
    const desktop = this.#desktops.get(agent) ?? this.#furnish(join(this.#scratch.folder, `agent-${agent}`));
    this.#desktops.set(agent, desktop);
    return desktop;
  }

  /** The files that have changed since the last look, in an agent's copy and in the repository itself. */
  async changesAt(desktop: Desktop): Promise<{ copy: string[]; original: string[] }> {
    const [copy, original] = await Promise.all([
      lookAt(desktop.folder),
      this.#lookAtOriginal().catch((): Fingerprint => new Map()),
    ]);
    const changes = {
      copy: changedFiles(desktop.fingerprint, copy),
      original: changedFiles(this.#original, original),
    };
    desktop.fingerprint = copy;
    this.#original = original;
    return changes;
  }

  async close(): Promise<void> {
    await Promise.allSettled(
      [...this.#desktops.values()].map(async (desktop) => (await desktop).session?.close()),
    );
    await this.#scratch.remove();
  }

  async #furnish(folder: string): Promise<Desktop> {
    const files = (await filesUnder(this.folder)).filter((file) => !AGENT_SETTINGS.test(file));
    await copyFiles(this.folder, files, folder);
    return { folder, fingerprint: await lookAt(folder) };
  }

  async #lookAtOriginal(): Promise<Fingerprint> {
    const { repository, except } = this.#sources;
    return repository ? fingerprintOf(repository, await repositoryFiles(repository, except)) : new Map();
  }
}

const lookAt = async (folder: string): Promise<Fingerprint> =>
  fingerprintOf(folder, await filesUnder(folder));

/** Long enough for the next step to begin. An audit that waits, however that came about, holds nothing. */
const LINGER_MS = 3_000;

interface Held {
  site: Promise<Site>;
  users: number;
  timer?: NodeJS.Timeout;
}

/** The sites of the audits under way. Each is made when a step needs it, and goes when none does. */
export class Sites {
  readonly #held = new Map<string, Held>();

  async use<T>(
    key: string,
    sources: () => Sources,
    signal: AbortSignal,
    work: (site: Site) => Promise<T>,
  ): Promise<T> {
    const held = this.#held.get(key) ?? { site: Site.open(sources()), users: 0 };
    this.#held.set(key, held);
    clearTimeout(held.timer);
    held.users++;
    const release = (): Promise<void> => this.#close(key, held);
    const onStop = (): void => void release();
    signal.addEventListener("abort", onStop);
    try {
      const site = await held.site.catch(async (error: unknown) => {
        await release();
        throw error;
      });
      signal.throwIfAborted();
      return await work(site);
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
    await held.site.then((site) => site.close()).catch(() => {});
  }
}
