import type { z } from "zod";
import type { Face } from "../../cast/cast.ts";
import type { Repository } from "../../material/operator-repositories.ts";
import type { Block, Call } from "../../models/call.ts";
import type { DeclaredResult } from "../log/declared.ts";
import type { Derived, NewEntry, StoredValue } from "../log/entry.ts";
import type { Room } from "../log/room.ts";

/**
 * One piece of work that a room calls for. It runs unless the log holds a result under its key, and
 * its outcome is appended in one write, so a restart repeats only what was not finished.
 */
export interface Step {
  key: string;
  /** Not before this time. */
  at?: number;
  /** Off the reply path: `stop` and the wrap-up leave it running, and its failure is not announced. */
  background?: boolean;
  /** Starts again if the talk is edited or erased meanwhile, so that it cannot repeat what was taken back. */
  quotesTalk?: boolean;
  /**
   * It may start while the host is still reading a line. What it logs waits for the reading of the lines that
   * prompted it, which can call it off.
   */
  runsAhead?: boolean;
  /** Who is named if the step fails; without it, the failure is logged but not announced. */
  who?: string;
  /** Those who are shown to be thinking, if `who` names several. */
  thinkers?: string[];
  /** The messages and signals that it answers, whose authors pay. By default, whoever last prompted the room does. */
  promptedBy?: number[];
  /** To store a value, make the step with `stepFor`. */
  run(context: StepContext): Promise<Outcome<StoredValue>> | Outcome<StoredValue>;
}

export interface Outcome<T = never> extends Derived {
  /** JSON, read back through the result that `stepFor` was given. */
  value?: T;
  entries?: NewEntry[];
  /** As in a logged result: erasure strikes no word of the value. */
  verbatim?: boolean;
  /** What it read was edited or erased meanwhile, so nothing is logged and it runs again. */
  again?: boolean;
}

/** A call as a step asks for it. `StepContext` puts the house rules, memory and the talk before the task. */
export interface Request extends Omit<Call, "prompt"> {
  task: string;
  /** The names of the personas that it speaks for, so that the record can say who ran on what. */
  speakers?: string[];
  /** Freezes the talk at this entry, which keeps a round blind and its prefix cached. 0: no talk at all. */
  upTo?: number;
  /** Leaves attachments out of the talk, for a step that brings what is needed as `material`. */
  withoutAttachments?: boolean;
  /** Leaves out the operator's facts and the channel's rules, for words that may be shown outside the channel. */
  withoutBriefing?: boolean;
  /** Gives it tools to read the channel's repository, if there is one. */
  readsRepository?: boolean;
  /** Cached after the talk, for calls side by side that read the same thing. */
  material?: Block[];
  /** Ends this call early, as a time limit does. */
  signal?: AbortSignal;
}

/** What a running step can use. Calls throw `ModelError`. */
export interface StepContext {
  /** Aborts on `stop`, on the wrap-up and when another format starts. */
  signal: AbortSignal;
  offline: boolean;
  /** No record follows this room, so a post cannot point to one. */
  leavesNoRecord?: boolean;
  /** The room as it is now. The one that the step was planned from may have been left behind. */
  room: () => Promise<Room>;
  /** The repository that the channel is linked to now. */
  repository: () => Promise<Repository | undefined>;
  write(request: Request): Promise<string>;
  answer<T>(schema: z.ZodType<T>, request: Request): Promise<T>;
  /** The id of the model that such a request goes to. */
  modelFor(request: Pick<Request, "role" | "model">): string;
  /** The tokens that such a request's prompt should stay within. It falls when a server shows its context to be small. */
  promptLimit(request: Pick<Request, "role" | "model">): number;
  /** Logs entries before the step ends, such as each turn of a reply for several. */
  append(...entries: NewEntry[]): Promise<void>;
  /** Shows unfinished words where the platform can. They go when the step ends or the turn is posted. */
  draft: (speaker: Face, text: string) => void;
}

/** A step that only logs entries, once. */
export const announce = (key: string, ...entries: NewEntry[]): Step => ({ key, run: () => ({ entries }) });

/** A step whose value is stored as a declared result. */
export const stepFor = <T>(
  { key }: DeclaredResult<T>,
  step: Omit<Step, "key" | "run"> & {
    run: (context: StepContext) => Promise<Outcome<NoInfer<T>>> | Outcome<NoInfer<T>>;
  },
): Step => ({ ...step, key }) as Step;
