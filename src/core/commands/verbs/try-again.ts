import { Problem } from "../../../base/problem.ts";
import { ROUND_AGAIN } from "../../../chat/round.ts";
import { MORE } from "../../log/signals.ts";
import { retryOf, TRY_AGAIN } from "../../room/failures.ts";
import { t } from "../lines.ts";
import { roomOf, type Verb } from "../verb.ts";

/** The button under a failure. */
export const tryAgain: Verb = {
  names: [TRY_AGAIN],
  speaks: true,
  fits: (rest) => /^\d+$/.test(rest),
  run(rest, request) {
    const retry = retryOf(roomOf(request), Number(rest));
    if (retry === "asked") return {};
    if (retry === "too-late") throw new Problem(t("tryAgain.tooLate"));
    const { author } = request;
    return { entries: [retry.round ? ROUND_AGAIN.entry(author, retry.round) : MORE.entry(author)] };
  },
};
