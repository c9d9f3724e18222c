import type { Person } from "../base/place.ts";
import { wordsOf } from "../base/wording.ts";
import type { Entry, Heard } from "../log/entry.ts";
import { withoutPhrases } from "../record/erase.ts";

const SOMEONE: Person = { id: "erased", name: "Someone" };

/** So many words in a row, or a whole shorter sentence, count as a quotation. */
const RUN = 5;
/** In bytes. Anyone can say "I agree". */
const SHORTEST_QUOTATION = 12;

/** What the rest of a channel tells about a person. */
export interface Known {
  names: string[];
  /** Their memory entries, which personas may have quoted in any room. */
  remembered: string[];
}

/** The person behind an entry, or whom it is for. */
export function personOf(entry: Entry): Person | undefined {
  if ("author" in entry) return entry.author;
  if ("by" in entry) return entry.by;
  return "notify" in entry ? entry.notify : undefined;
}

/** How to recognise one person in a thread: their id, the names they went by, and their words. */
export class Traces {
  readonly id: string;
  readonly #names = new Set<string>();
  readonly #runs = new Set<string>();

  constructor(id: string, log: Entry[], { names, remembered }: Known) {
    this.id = id;
    this.#noteWords(remembered.join("\n"));
    for (const entry of log) {
      const person = personOf(entry);
      if (person) this.note(person, entry.type === "heard" ? wordsIn(entry) : "");
    }
    // A button can leave no more than the host's "Lee marked 2 as done", which is theirs if no other Lee is here.
    for (const name of names) {
      const isNamed = log.some((entry) => entry.type === "notice" && entry.text.startsWith(`${name} `));
      const isShared = log.some(
        (entry) => (entry.type === "said" ? entry.speaker : personOf(entry))?.name === name,
      );
      if (isNamed && !isShared) this.#names.add(name);
    }
  }

  get tookPart(): boolean {
    return this.#names.size > 0;
  }

  note(person: Person, said = ""): void {
    if (person.id !== this.id) return;
    this.#names.add(person.name);
    this.#noteWords(said);
  }

  #noteWords(said: string): void {
    for (const sentence of said.split(/[.!?](?=\s)|[\n。！？]/)) {
      const words = wordsOf(sentence);
      for (let start = 0; start <= Math.max(0, words.length - RUN); start++) {
        const run = words.slice(start, start + RUN).join(" ");
        if (Buffer.byteLength(run) >= SHORTEST_QUOTATION) this.#runs.add(run);
      }
    }
  }

  /** Whether a text quotes them, or is the host passing their words on as `Name: …`. */
  echoedIn(text: string): boolean {
    if ([...this.#names].some((name) => text.startsWith(`${name}: `))) return true;
    const words = this.#runs.size > 0 ? wordsOf(text) : [];
    return words.some((_, start) => {
      let run = "";
      return words
        .slice(start, start + RUN)
        .some((word) => this.#runs.has((run = run ? `${run} ${word}` : word)));
    });
  }

  /** With their names struck out of every text. */
  struck<T>(value: T): T {
    return value === undefined ? value : withoutPhrases(value, [...this.#names]);
  }

  /** With nobody in particular wherever it held them as a person. */
  anonymous<T>(value: T): T {
    const json = JSON.stringify(value, (_, inner: Partial<Person> | null) =>
      inner?.id === this.id ? SOMEONE : inner,
    );
    return JSON.parse(json) as T;
  }
}

const wordsIn = ({ text, attachments = [] }: Heard): string =>
  [text, ...attachments.map((file) => (file.kind === "text" ? file.text : ""))].join("\n");
