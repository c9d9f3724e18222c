import type { Logger } from "pino";

export type Metric =
  | "reply_seconds"
  | "input_tokens"
  | "output_tokens"
  | "cache_read_tokens"
  | "cache_write_tokens"
  | "cost_dollars"
  | "model_retries"
  | "post_retries";

export interface Telemetry {
  /** Takes ids and reasons, never what a person or a model wrote. */
  log: Pick<Logger, "debug" | "info" | "warn" | "error">;
  measure(metric: Metric, amount: number): void;
  /** Counts work as under way until it ends. For work that no job and no caller waits for; it must not reject. */
  track: (work: Promise<unknown>) => void;
}
