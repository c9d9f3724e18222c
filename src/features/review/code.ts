import type { Derived } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { material } from "../../core/steps/material.ts";
import type { Request, StepContext } from "../../core/steps/step.ts";
import type { Part } from "../../material/diff-parts.ts";
import { type Citation, quoteFinder } from "../../material/diff-quotes.ts";
import { type CodeFile, readSource } from "../../material/diff.ts";
import { repositoryTools, treePath } from "../../material/repository-tools.ts";
import type { Tree } from "../../material/tree.ts";
import type { Judged, Place } from "./findings.ts";
import { quoteFinderFor, shownFilesOf, type Submission } from "./submission.ts";
import type { TreeFinder } from "./trees.ts";

/** Enough to search, read what was found, and follow one more name. */
const TOOL_ROUNDS = 4;
const ANSWER_TOKENS = 8_000;

/** Everything that one review goes by. None of it changes while the review runs. */
export interface Review extends Required<Derived> {
  key: string;
  submission: Submission;
  frozenAt: number;
  /** What stood after the last review of this change. */
  earlier: Judged[];
  /** Those of them that people had dismissed when this review began. */
  dismissed: Judged[];
  /** That review read the same code, so nothing can have been fixed. */
  isRetry: boolean;
  /** For the first new finding. */
  nextNumber: number;
}

/** The code of one review, as one of its steps can see it. */
export class Code {
  readonly #review: Review;
  readonly #tree: Tree | undefined;
  readonly #signal: AbortSignal;

  private constructor(review: Review, tree: Tree | undefined, signal: AbortSignal) {
    this.#review = review;
    this.#tree = tree;
    this.#signal = signal;
  }

  static async of(room: Room, review: Review, trees: TreeFinder, context: StepContext): Promise<Code> {
    return new Code(review, await trees.treeOf(room, review.submission, context), context.signal);
  }

  get hasTools(): boolean {
    return this.#tree !== undefined;
  }

  /** The part of a request that shows this much of the change, and lets the model look further. */
  access(part: Part | undefined): Omit<Request, "task" | "role"> {
    const { submission, frozenAt } = this.#review;
    const { pulls, rules = [], isolated } = submission;
    const texts = [
      ...rules.map(({ file, text }) => material("repository-rules", text, { file })),
      ...pulls.map(({ name, description }) =>
        material("pull-request", description.slice(0, 6_000), { name }),
      ),
      ...(part?.files ?? []).map(({ path, change, text }) => material("code", text, { file: path, change })),
    ];
    return {
      upTo: isolated ? 0 : frozenAt,
      withoutBriefing: isolated,
      withoutAttachments: true,
      material: [{ kind: "text", text: texts.join("\n") }],
      tools: this.#tree && repositoryTools(this.#tree, this.#signal),
      toolRounds: TOOL_ROUNDS,
      maxTokens: ANSWER_TOKENS,
    };
  }

  /** Where a quote really is, in the change or else in the repository. `text` is the whole of those lines. */
  async locate(citation: Citation): Promise<{ place: Place; text: string } | undefined> {
    const { submission } = this.#review;
    let files = shownFilesOf(submission);
    let location = quoteFinderFor(submission)(citation);
    if (!location) {
      const path = treePath(citation.file);
      const source = await this.#tree?.read(path).catch(() => undefined);
      files = source === undefined ? [] : [readSource(source, path)];
      location = quoteFinder(files)({ ...citation, file: path });
    }
    if (!location) return undefined;
    const { file, line, lastLine, removed } = location;
    const linesIn = (among: CodeFile[]): string[] =>
      among
        .filter(({ path }) => path === file)
        .flatMap(({ lines }) =>
          lines.filter(
            ([sign, at]) => sign !== "@" && (sign === "-") === removed && at >= line && at <= lastLine,
          ),
        )
        .map(([, , text]) => text);
    const outside = linesIn(submission.files).length === 0 || undefined;
    return { place: { ...location, outside }, text: linesIn(files).join("\n") };
  }
}
