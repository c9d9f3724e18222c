import { Problem } from "../../../base/problem.ts";
import { unlessAborted } from "../../../base/unless-aborted.ts";

export type Transport = "acp" | "headless";

export type Refused = "edit" | "delete" | "move" | "execute" | "readOutside" | "other";

export const MOST_OUTPUT = 20_000_000;

export interface Launch {
  folder: string;
  env: Record<string, string>;
  /** How long an agent has to wind up a turn that has run out of time. */
  drainMs: number;
  /** How long its processes then have between SIGTERM and SIGKILL. */
  graceMs: number;
}

/** A conversation with an outside agent. After a failure it is closed, and never asked again. */
export interface Session {
  /** It knows what it was told before, so it needs no context. */
  readonly remembers: boolean;
  /** What it has asked to do and was refused. The reader empties the list. */
  readonly refused: Refused[];
  /** When `timeUp` aborts, the agent is told to stop and the question fails. */
  ask(prompt: string, timeUp: AbortSignal): Promise<string>;
  /** Ends its whole process tree, and with that any question under way. */
  close(): Promise<void>;
}

/** A turn crashed, hung or ended abnormally. The message follows the agent's name, as in "crashed". */
export class AgentFailure extends Problem {
  /** The agent's own last words, which are for the operator alone. */
  readonly detail: string;

  constructor(message: string, detail = "") {
    super(message);
    this.detail = detail;
  }
}

/** Waits until `work` has settled, either way, or the time is over. */
export const waitUpTo = (ms: number, work: Promise<unknown>): Promise<unknown> =>
  unlessAborted(work, AbortSignal.timeout(ms)).catch(() => {});
