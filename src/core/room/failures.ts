import { z } from "zod";
import type { Person } from "../../base/place.ts";
import { Round, ROUND_AGAIN } from "../../chat/round.ts";
import { failedRound } from "../../chat/voices.ts";
import type { Format } from "../format/format.ts";
import { declareResult, declareSignal } from "../log/declared.ts";
import { type Button, notice, type Signal } from "../log/entry.ts";
import { isHeard, isSaid, type Room, talkAfter, unaskedEnding, withoutResults } from "../log/room.ts";
import { END, REPEAT } from "../log/signals.ts";
import { announce, type Step } from "../steps/step.ts";
import { t } from "./lines.ts";

export const TRY_AGAIN = "try-again";

/** The number of the newest failure that the room was told of. */
const TOLD = declareResult("told", z.number());
/** What failed, by the failure's number: these steps, and what is left of their round if they are ordinary talk. */
const FAILED = declareResult(
  "failed-request",
  z.object({ failure: z.number(), keys: z.array(z.string()), round: Round.optional() }),
);
type Failed = NonNullable<ReturnType<typeof FAILED.read>>;

/** Someone pressed Try again under the failure with this number. */
export const TRIED_AGAIN = declareSignal("tried-again", z.number());

/** How to ask once more: with a signal, or with commands of the format's own. */
type Retry = { signal: (by: Person) => Signal } | { commands: string[] };

export const tryAgainButton = (failure: number): Button => ({
  label: t("tryAgain"),
  command: `${TRY_AGAIN} ${failure}`,
});

export const untoldFailures = (room: Room): Room["failures"] =>
  room.failures.filter(({ seq }) => seq > (TOLD.read(room) ?? 0));

export function tellFailures(room: Room, format: Format, failures: Room["failures"]): Step {
  const last = failures.at(-1)?.seq ?? 0;
  const key = `${TOLD.key}:${last}`;
  const told = TOLD.entry(last, { lasting: true });
  const cap = failures.find(({ capped }) => capped)?.failure;
  if (cap) return announce(key, told, notice(cap), END.entry(undefined, unaskedEnding(room)));

  const lines = [...new Set(failures.flatMap(({ failure }) => failure ?? []))].map((cause) => {
    const names = new Set(failures.flatMap(({ failure, who }) => (failure === cause && who ? who : [])));
    return t("couldNotAnswer", { names: [...names], cause });
  });
  const text = lines.join("\n");
  if (room.setup.unattended) return announce(key, told, notice(text));
  const keys = failures.map((failure) => failure.key);
  const failed = { failure: last, keys, round: failedRound(room, keys) };
  const buttons = retryFor(room, format, failed) && [tryAgainButton(last)];
  return announce(
    key,
    told,
    FAILED.entry(failed, { verbatim: true }),
    notice(text, { buttons, live: { kind: "failure", failure: last } }),
  );
}

function retryFor(room: Room, format: Format, { keys, round }: Failed): Retry | undefined {
  if (round) return { signal: (by) => ROUND_AGAIN.entry(by, round) };
  const commands = format.retryCommands?.(room);
  if (commands) return commands.length > 0 ? { commands } : undefined;
  const steps = format.next({ ...room, ...withoutResults(room, keys) });
  const wanted = keys.filter((key) => steps.some((step) => step.key === key));
  return wanted.length > 0 ? { signal: (by) => REPEAT.entry(by, wanted) } : undefined;
}

/** Whether what failed can be asked for. Only the newest failure can, and only once. */
export function retryOf(
  room: Room,
  format: Format,
  failure: number,
): Retry | "asked" | "too-late" | "not-now" {
  if (TRIED_AGAIN.all(room).some(({ value }) => value === failure)) return "asked";
  const failed = FAILED.read(room);
  if (failed?.failure !== failure) return "too-late";
  const { round } = failed;
  const later = talkAfter(room, round?.upTo ?? failure);
  const asked = later.findIndex(isHeard);
  const hasMovedOn = asked >= 0 && later.slice(asked).some(isSaid);
  const isWithdrawn = round?.answers && !room.talk.some(({ seq }) => round.answers?.includes(seq));
  return hasMovedOn || isWithdrawn ? "too-late" : (retryFor(room, format, failed) ?? "not-now");
}
