// The part of the adapter contract that needs no person, for `doctor --live`. Only operators see its words.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Place } from "../base/place.ts";
import { type Check, Problem } from "../base/problem.ts";
import { timedCheck } from "../base/timed-check.ts";
import { DeliveryError, type Message, type Platform, type Post } from "../core/room/platform.ts";

/** An adapter in one channel that opens no socket and registers nothing, so a running bot misses no event. */
export interface Visit {
  platform: Platform;
  channel: Place;
  /** One of our own posts, as the service now holds it. */
  readBack(place: Place, id: string): Promise<Pick<Message, "text" | "uploads">>;
  /** Deletes one of our posts, with its file. */
  remove(place: Place, id: string, post: Post): Promise<void>;
  /** For a service that keeps a thread after its posts have gone. Resolves to what is left of it. */
  closeThread?(place: Place): Promise<string>;
  close(): Promise<void>;
}

const PERSONAS = [
  { code: "check-1", name: "First Check", icon: "🦉" },
  { code: "check-2", name: "Second Check", icon: "🦊" },
];
/** With characters that each service escapes. */
const WORDS = "naïve & brief, 1 < 2";
const DOCUMENT = { name: "partyline-check.md", text: `# Check\n\n${WORDS}\n` };
const BUTTONS = [{ label: "Help", command: "help" }];

const MOST_WAITS = 3;
/** Slack shows a file only once it has scanned it. */
const LOOK_AFTER_MS = [0, 500, 1500, 3000, 5000];

interface Sent {
  place: Place;
  post: Post;
  /** Absent if the service gave no clear answer. */
  id?: string;
}

/** Yields each step as it ends. A step that fails holds up only those that need it, and the posts are removed anyway. */
export async function* playContract(visit: Visit, lookAfterMs = LOOK_AFTER_MS): AsyncGenerator<Check> {
  const play = new Play(visit, lookAfterMs);
  const opened = await timedCheck("Open a thread", () => play.openThread());
  yield opened;
  if (!opened.problem) {
    const spoke = await timedCheck("Post as two personas", () => play.speak());
    yield spoke;
    yield await after(spoke, "Read their names and words back", () => play.readTurns());
    const attached = await timedCheck("Attach a file", () => play.attach());
    yield attached;
    yield await timedCheck("Find each post again", () => play.findAll());
    yield await after(attached, "Read the file back", () => play.readFile());
    yield await timedCheck("Update a post", () => play.update());
  }
  yield await timedCheck("Remove the posts", () => play.removeAll());
}

const after = async (needed: Check, name: string, step: () => Promise<void>): Promise<Check> =>
  needed.problem ? { name, warning: `Not tried, since "${needed.name}" failed.` } : timedCheck(name, step);

function insist(condition: unknown, otherwise: string): asserts condition {
  if (!condition) throw new Problem(`${otherwise} Please report this.`);
}

/** The bot may be posting in the same channel, and shares its rate limits with us. */
async function patiently<T>(request: () => Promise<T>): Promise<T> {
  for (let waits = 0; ; waits++) {
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof DeliveryError) || error.kind !== "wait" || waits === MOST_WAITS) throw error;
      await sleep(error.retryAfterMs);
    }
  }
}

class Play {
  readonly #visit: Visit;
  readonly #platform: Platform;
  readonly #lookAfterMs: number[];
  readonly #sent: Sent[] = [];
  /** Sets this run's posts apart from any other's. */
  readonly #run = randomUUID().slice(0, 8);
  /** The channel, until the thread is open. */
  #place: Place;

  constructor(visit: Visit, lookAfterMs: number[]) {
    this.#visit = visit;
    this.#platform = visit.platform;
    this.#lookAfterMs = lookAfterMs;
    this.#place = visit.channel;
  }

  async openThread(): Promise<void> {
    const { channel } = this.#visit;
    const id = await this.#send({
      text: `Partyline is checking itself (${this.#run}), and will remove this.`,
    });
    const thread = await patiently(() => this.#platform.openThread(channel, id, "Partyline check"));
    this.#place = { ...channel, thread };
  }

  async speak(): Promise<void> {
    for (const speaker of PERSONAS) await this.#send({ text: WORDS, speaker });
  }

  async readTurns(): Promise<void> {
    const history = await patiently(() => this.#platform.history(this.#place, { withPersonas: true }));
    for (const { id, post } of this.#sent.filter((sent) => sent.post.speaker)) {
      const read = history.find((message) => message.id === id);
      insist(
        read?.author.name === post.speaker?.name,
        "The thread does not show a turn under its persona's name.",
      );
      insist(read?.text.includes(WORDS), "A turn's words came back changed.");
    }
  }

  async attach(): Promise<void> {
    await this.#send({ text: "", documents: [DOCUMENT] });
  }

  async findAll(): Promise<void> {
    for (const sent of this.#sent.filter(({ id, place }) => id && place.thread)) {
      const { documents } = sent.post;
      const what = documents ? "file" : "persona's turn";
      const found = await this.#look(sent);
      insist(found, `A ${what} was not found again, so it could be posted twice after a failure.`);
      // Until Slack has scanned a file, its post goes by the file's id.
      insist(documents || found === sent.id, `Another post was taken for a ${what}.`);
      sent.id = found;
    }
    const unsent = { key: `check-${this.#run}-unsent`, text: "Never sent." };
    insist(
      !(await this.#find({ place: this.#place, post: unsent })),
      "A post was found that was never sent.",
    );
  }

  async readFile(): Promise<void> {
    const id = this.#sent.find(({ post }) => post.documents)?.id ?? "";
    const [upload] = (await patiently(() => this.#visit.readBack(this.#place, id))).uploads;
    insist(upload, "The post has no file.");
    const bytes = await upload.read(1_000_000);
    insist(Buffer.from(bytes).toString() === DOCUMENT.text, "The file came back changed.");
  }

  async update(): Promise<void> {
    const place = this.#place;
    const id = await this.#send({ text: "Before the update.", buttons: BUTTONS });
    const [posted] = this.#sent.slice(-1);
    insist(posted && (await this.#look(posted)) === id, "The host's post was not found again.");
    await patiently(() => this.#platform.update(place, id, { text: WORDS }));
    const { text } = await patiently(() => this.#visit.readBack(place, id));
    insist(text.includes(WORDS) && !text.includes("Before"), "The post does not show its new words.");
  }

  /** Resolves to what is left, if that is no fault. */
  async removeAll(): Promise<string | undefined> {
    const failures: unknown[] = [];
    // The opener goes last, since Slack keeps a stub of one that has replies.
    for (const sent of this.#sent.toReversed())
      await this.#remove(sent).catch((error: unknown) => failures.push(error));
    const left = this.#place.thread ? await this.#visit.closeThread?.(this.#place) : undefined;
    if (failures.length === 0) return left;
    const cause = failures[0] instanceof Problem ? ` ${failures[0].message}` : "";
    throw new Problem(`${failures.length} of them may be left, to delete by hand.${cause}`);
  }

  async #remove(sent: Sent): Promise<void> {
    const id = sent.id ?? (await this.#find(sent));
    if (id) await patiently(() => this.#visit.remove(sent.place, id, sent.post));
  }

  async #send(content: Omit<Post, "key">): Promise<string> {
    const sent: Sent = {
      place: this.#place,
      post: { key: `check-${this.#run}-${this.#sent.length}`, ...content },
    };
    try {
      sent.id = (await patiently(() => this.#platform.post(sent.place, sent.post))).id;
      this.#sent.push(sent);
      return sent.id;
    } catch (error) {
      if (error instanceof DeliveryError && error.kind === "unsure") this.#sent.push(sent);
      throw error;
    }
  }

  async #find({ place, post }: Sent): Promise<string | undefined> {
    return (await patiently(() => this.#platform.findPost(place, post, place.thread)))?.id;
  }

  async #look(sent: Sent): Promise<string | undefined> {
    for (const waitMs of this.#lookAfterMs) {
      await sleep(waitMs);
      const found = await this.#find(sent);
      if (found) return found;
    }
    return undefined;
  }
}
