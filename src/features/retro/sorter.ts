import PQueue from "p-queue";
import { z } from "zod";
import { sha256 } from "../../base/digest.ts";
import { portionsOf } from "../../base/lists.ts";
import { sameName } from "../../base/names.ts";
import { estimateTokens, shorten, stacked } from "../../base/wording.ts";
import { declareResult } from "../../core/log/declared.ts";
import type { Room } from "../../core/log/room.ts";
import { material } from "../../core/steps/material.ts";
import type { StepContext } from "../../core/steps/step.ts";
import { ModelError } from "../../models/call.ts";
import { Group, groupByWords } from "./by-words.ts";
import { t } from "./lines.ts";
import { type Note, readable } from "./notes.ts";
import { prompt } from "./prompts.ts";
import { noteSources, templateOf } from "./state.ts";

const MOST_THEMES = 8;
/** A model that must place more ids than this in one answer starts to drop them. The size is in tokens. */
const PORTION = { items: 150, size: 40_000 };
/** The start of a long note is enough to say what it is about. */
const NOTE_LENGTH = 1_500;
const CALLS_AT_ONCE = 4;
const MOST_FAILURES = 3;

type Task = "sort" | "merge" | "place";

const Groups = z.array(Group);

const Answer = z.object({
  themes: z.array(z.object({ title: z.string(), column: z.string().catch(""), notes: z.array(z.number()) })),
});

/**
 * Groups texts a portion at a time, and then groups the groups' titles in the same way, so the cost is in
 * proportion to the length. A model only ever gives numbers: no text is in two groups, and none is made up.
 */
export class Sorter {
  /** Why some texts were grouped by their words, if any were. */
  byWords: string | undefined;
  readonly #context: StepContext;
  readonly #room: Room;
  readonly #guide: string[];
  #failures = 0;

  /** `guide` holds the blocks of the present themes, and of any advice on them. */
  constructor(context: StepContext, room: Room, guide: string[] = []) {
    this.#context = context;
    this.#room = room;
    this.#guide = guide;
  }

  async sort(notes: Note[]): Promise<Group[]> {
    return this.#sort(
      notes.map((note) => readable(note, NOTE_LENGTH)),
      "sort",
    );
  }

  /** Groups late notes under the guide's titles or new ones. Nothing if no model can. */
  async place(notes: Note[]): Promise<Group[] | undefined> {
    const groups = await this.#sort(
      notes.map((note) => readable(note, NOTE_LENGTH)),
      "place",
    );
    return this.byWords === undefined ? groups : undefined;
  }

  async #sort(texts: string[], task: Task): Promise<Group[]> {
    if (this.#context.offline) {
      this.byWords = t("themes.noModel");
      return groupByWords(texts, MOST_THEMES);
    }
    const portions = [...portionsOf(texts.entries(), ([, text]) => estimateTokens(text), PORTION)];
    const queue = new PQueue({ concurrency: CALLS_AT_ONCE });
    const sorted = await queue
      .addAll(
        portions.map((portion) => async () => {
          const from = portion[0]?.[0] ?? 0;
          const some = portion.map(([, text]) => text);
          const groups = await this.#sortPortion(some, task, portions.length > 1);
          return groups.map((group) => ({ ...group, members: group.members.map((index) => from + index) }));
        }),
      )
      .finally(() => queue.clear());
    const groups = sorted.flat();
    if (task === "place" || portions.length < 2 || groups.length < 2) return groups;

    const titles = groups.map(({ title }) => title);
    const merged = await this.#sort(titles, "merge");
    const joined = new Set(merged.flatMap(({ members }) => members));
    return largest([
      ...merged.map((group) => ({
        ...group,
        members: group.members.flatMap((at) => groups[at]?.members ?? []),
      })),
      ...groups.filter((_, index) => !joined.has(index)),
    ]);
  }

  async #sortPortion(texts: string[], task: Task, isOneOfMany: boolean): Promise<Group[]> {
    const text = stacked(
      ...this.#guide,
      ...texts.map((note, index) => material("note", note, { id: index + 1 })),
    );
    // A long retro's portions are logged, so that a restart or an edit does not pay for them all again.
    const sorted = declareResult(`retro/sorted/${sha256(text).slice(0, 16)}`, Groups);
    const known = sorted.read(this.#room);
    if (known) return known;
    if (this.#failures >= MOST_FAILURES) return groupByWords(texts, MOST_THEMES);

    const columns = templateOf(this.#room).columns.map(({ name }) => name);
    try {
      const { themes } = await this.#context.answer(Answer, {
        role: "record",
        task: stacked(
          prompt(task, { most: MOST_THEMES, columns: columns.join(", ") }),
          task !== "place" && this.#guide.length > 0 && prompt("follow-advice"),
        ),
        upTo: 0,
        material: [{ kind: "text", text }],
        maxTokens: 8_000,
      });
      const groups = checked(themes, texts.length, columns);
      if (groups.length === 0 && task !== "place") throw new ModelError("malformed", t("themes.noneFound"));
      if (isOneOfMany) await this.#context.append(sorted.entry(groups, { sources: noteSources(this.#room) }));
      return groups;
    } catch (error) {
      if (!(error instanceof ModelError) || error.kind === "cap") throw error;
      this.#failures++;
      this.byWords = error.message;
      return groupByWords(texts, MOST_THEMES);
    }
  }
}

/** Drops the numbers that no note has or that an earlier theme took, and any theme that is then empty. */
function checked(themes: z.infer<typeof Answer>["themes"], count: number, columns: string[]): Group[] {
  const free = new Set(Array.from({ length: count }, (_, index) => index));
  const groups = themes
    .filter(({ title }) => title.trim())
    .map(({ title, column, notes }) => ({
      title: shorten(title, 80),
      column: columns.find((name) => sameName(name, column)),
      members: notes.map((id) => id - 1).filter((index) => free.delete(index)),
    }));
  return largest(groups.filter(({ members }) => members.length > 0));
}

const largest = (groups: Group[]): Group[] =>
  groups.toSorted((a, b) => b.members.length - a.members.length).slice(0, MOST_THEMES);
