import { basename } from "node:path";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { Room } from "../../core/log/room.ts";
import type { StepContext } from "../../core/steps/step.ts";
import { baseCommitOf, checkoutRoot, checkoutTree, commitTree, prefixOf } from "../../material/checkout.ts";
import { treeAfter } from "../../material/diff-in-tree.ts";
import { nameOf } from "../../material/pull-request.ts";
import { type Tree, treeUnder } from "../../material/tree.ts";
import type { CodeSources, Submission } from "./submission.ts";

/** Where the code around a change comes from. */
export const TreeSource = z.object({ type: z.enum(["pull", "checkout", "channel"]), name: z.string() });
export type TreeSource = z.infer<typeof TreeSource>;

export interface Trees {
  source: TreeSource;
  /** It may or may not hold the change yet. */
  found: Tree;
  /** With the change. */
  after: Tree;
  /** Where the repository's rules are taken from. */
  base(): Promise<Tree | undefined>;
}

type Change = Pick<Submission, "files" | "pulls" | "digest" | "isOnePull">;

/** Finds the repository for a change. The steps of one review share its listing, its archive and its searches. */
export class TreeFinder {
  readonly #from: CodeSources;
  readonly #recent = new LRUCache<string, Trees>({ max: 8, ttl: 5 * 60_000, ttlAutopurge: true });

  constructor(from: CodeSources) {
    this.#from = from;
  }

  /** For a review that begins. A change from several places has no one repository. */
  async open(room: Room, change: Change, context: StepContext): Promise<Trees | undefined> {
    const trees = await (change.pulls.length > 0
      ? this.#ofPull(room, change)
      : this.#ofPlace(room, change, context));
    if (trees) this.#recent.set(keyOf(room, change), trees);
    return trees;
  }

  /** The tree that a review began with, for as long as its channel may read it. */
  async treeOf(room: Room, submission: Submission, context: StepContext): Promise<Tree | undefined> {
    const { repository } = submission;
    if (!repository) return undefined;
    if (repository.type === "channel" && (await context.repository())?.name !== repository.name)
      return undefined;
    const trees = this.#recent.get(keyOf(room, submission)) ?? (await this.open(room, submission, context));
    return trees?.source.type === repository.type ? trees.after : undefined;
  }

  async #ofPull({ place }: Room, { pulls: [pull], isOnePull }: Change): Promise<Trees | undefined> {
    const { gitHub } = this.#from;
    const [link] = gitHub.linksIn(pull?.link ?? "");
    if (!isOnePull || !link || !pull?.head) return undefined;
    const found = gitHub.treeAt(link, pull.head, place);
    const base = pull.base ? gitHub.treeAt(link, pull.base, place) : undefined;
    return { source: { type: "pull", name: nameOf(link) }, found, after: found, base: async () => base };
  }

  async #ofPlace({ place }: Room, { files }: Change, context: StepContext): Promise<Trees | undefined> {
    const folder = this.#from.checkoutAt?.(place);
    const root = folder && (await checkoutRoot(folder));
    if (root) {
      const prefix = this.#from.staysInFolder?.(place) ? await prefixOf(folder) : "";
      const changed = files.map(({ path }) => path);
      const found = treeUnder(checkoutTree(root, changed), prefix);
      const base = async (): Promise<Tree> =>
        treeUnder(commitTree(root, (await baseCommitOf(root)) ?? "HEAD"), prefix);
      return {
        source: { type: "checkout", name: basename(root) },
        found,
        after: treeAfter(found, files),
        base,
      };
    }
    const repository = await context.repository();
    if (!repository) return undefined;
    const found = repository.tree();
    const source = { type: "channel", name: repository.name } as const;
    return { source, found, after: treeAfter(found, files), base: async () => found };
  }
}

const keyOf = (room: Room, { digest }: Change): string => `${room.key} ${digest}`;
