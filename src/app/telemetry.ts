import { destination as fileDestination, type DestinationStream, levels, pino, stdTimeFunctions } from "pino";
import { Problem } from "../base/problem.ts";
import type { Metric, Telemetry } from "../base/telemetry.ts";
import { listOf } from "../base/wording.ts";

type Observer = (metric: Metric, amount: number) => void;

export interface ObservableTelemetry extends Telemetry {
  /** Passes on every later measurement. With no observer, measuring costs nothing. */
  observe(observer: Observer): void;
  /** How many of the tracked pieces of work have not ended. */
  underWay(): number;
}

interface TelemetryOptions {
  level?: string;
  /** Values that must never be logged. For an address, its password is hidden by itself too. */
  secrets: (string | undefined)[];
  /** Standard error, unless given. */
  destination?: DestinationStream;
}

const LEVELS = [...Object.keys(levels.values), "silent"];
const HIDDEN = "[hidden]";

/** A shorter value is a placeholder, and hiding it would garble ordinary words. */
const SHORTEST_SECRET = 8;

/** Secrets that we are handed while running: addresses that let their holder post, and logins in addresses. */
const SECRET_SHAPES = [
  /(?<=\/(?:webhooks|interactions)\/\d{1,30}\/)[\w.-]+/g,
  /(?<=hooks\.slack(?:-gov)?\.com\/)[\w/.-]+/g,
  /(?<=[?&]ticket=)[\w.-]+/g,
  /(?<=:\/\/[^\s:/@"\\]{0,100}:)[^\s/@"\\]{1,200}(?=@)/g,
];

export function createTelemetry({
  level = "info",
  secrets,
  destination,
}: TelemetryOptions): ObservableTelemetry {
  if (!LEVELS.includes(level.toLowerCase())) {
    throw new Problem(`PARTY_LOG_LEVEL is "${level}": write ${listOf(LEVELS, "disjunction")}.`);
  }
  const observers: Observer[] = [];
  let underWay = 0;
  return {
    log: pino(
      {
        level: level.toLowerCase(),
        base: { pid: process.pid },
        timestamp: stdTimeFunctions.isoTime,
        formatters: { level: (label) => ({ level: label }) },
        // A library's error can carry the request that failed, with people's words in it.
        serializers: { err: briefly, error: briefly, reason: unquoted, step: unnamed },
        hooks: { streamWrite: scrubber(secrets) },
      },
      destination ?? standardError(),
    ),
    measure: (metric, amount) => observers.forEach((observer) => observer(metric, amount)),
    observe: (observer) => void observers.push(observer),
    track(work) {
      underWay++;
      void work.finally(() => underWay--);
    },
    underWay: () => underWay,
  };
}

/** Parsers and databases quote their input, so a message is kept only up to where that could start. */
function briefly(error: unknown): unknown {
  if (!(error instanceof Error)) return error;
  const { name, message, stack = "", code } = error as NodeJS.ErrnoException;
  const frames = stack.slice(stack.indexOf(message) + message.length).match(/^ {4}at .*/gm) ?? [];
  return { type: name, code, message: message.replace(/["'`“:\n][^]*/, "…"), stack: frames.join("\n") };
}

/** Our own reasons put in double quotes what a person, a model or a server said. */
const unquoted = (reason: unknown): string => String(reason).replace(/"[^]*"/, '"…"');

/** A step's key can end in the name of a persona that someone made up in a message. */
const unnamed = (step: unknown): string | undefined => /^[a-z/-]*[\d:/]*/.exec(String(step))?.[0];

/** A log on a full disk must not stop the bot, nor pile up in its memory. */
const standardError = (): DestinationStream =>
  fileDestination({ dest: 2, sync: true, maxLength: 1_000_000 }).on("error", () => {});

/** Works on the finished line, so it does not matter in which field or message a secret turns up. */
function scrubber(secrets: (string | undefined)[]): (line: string) => string {
  const values = secrets
    .flatMap((secret = "") => (URL.canParse(secret) ? [secret, new URL(secret).password] : secret))
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .flatMap((secret) => [JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)])
    .sort((a, b) => b.length - a.length);
  const patterns = [...new Set(values), ...SECRET_SHAPES];
  return (line) => patterns.reduce<string>((text, pattern) => text.replaceAll(pattern, HIDDEN), line);
}
