import { z } from "zod";
import { Round, ROUND_AGAIN } from "../../chat/round.ts";
import { failedRound } from "../../chat/voices.ts";
import type { Format } from "../format/format.ts";
import { declareResult } from "../log/declared.ts";
import { notice } from "../log/entry.ts";
import { isHeard, isSaid, type Room, talkAfter, unaskedEnding } from "../log/room.ts";
import { END, MORE } from "../log/signals.ts";
import { announce, type Step } from "../steps/step.ts";
import { t } from "./lines.ts";

export const TRY_AGAIN = "try-again";

/** The number of the newest failure that the room was told of. */
const TOLD = declareResult("told", z.number());
/** What Try again repeats after the failure with this number: a round of talk, or else the format's own step. */
const FAILED = declareResult("failed-request", z.object({ failure: z.number(), round: Round.optional() }));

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
  const round = failedRound(
    room,
    failures.map((failure) => failure.key),
  );
  if (room.setup.unattended || !(round ?? format.retriesOnMore?.(room)))
    return announce(key, told, notice(text));
  const buttons = [{ label: t("tryAgain"), command: `${TRY_AGAIN} ${last}` }];
  return announce(
    key,
    told,
    FAILED.entry({ failure: last, round }, { verbatim: true }),
    notice(text, { buttons, live: { kind: "failure", failure: last } }),
  );
}

/** Whether what failed can still be asked for. Only the newest failure can, and only once. */
export function retryOf(room: Room, failure: number): { round?: Round } | "asked" | "too-late" {
  const failed = FAILED.read(room);
  if (failed?.failure !== failure) return "too-late";
  const { round } = failed;
  if ((round ? ROUND_AGAIN : MORE).all(room).some(({ seq }) => seq > failure)) return "asked";
  const later = talkAfter(room, round?.upTo ?? failure);
  const asked = later.findIndex(isHeard);
  const hasMovedOn = asked >= 0 && later.slice(asked).some(isSaid);
  const isWithdrawn = round?.answers && !room.talk.some(({ seq }) => round.answers?.includes(seq));
  return hasMovedOn || isWithdrawn ? "too-late" : { round };
}
