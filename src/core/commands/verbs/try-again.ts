import { Problem } from "../../../base/problem.ts";
import { retryOf, TRIED_AGAIN, TRY_AGAIN } from "../../room/failures.ts";
import { formatOf } from "../../room/plan.ts";
import { findVerb } from "../grammar.ts";
import { t } from "../lines.ts";
import { type AnyVerb, roomOf } from "../verb.ts";

/** The button under a failure. */
export const tryAgain: AnyVerb = {
  names: [TRY_AGAIN],
  speaks: true,
  fits: (rest) => /^\d+$/.test(rest),
  async run(rest, request, services) {
    const room = roomOf(request);
    const retry = retryOf(room, formatOf(services, room), Number(rest));
    if (retry === "asked") return {};
    if (typeof retry === "string") throw new Problem(t("tryAgain.tooLate"));
    const tried = TRIED_AGAIN.entry(request.author, Number(rest));
    if ("signal" in retry) return { entries: [tried, retry.signal(request.author)] };

    const responses = [];
    for (const command of retry.commands) {
      const found = findVerb(command, services.verbs, { ...request, bare: false, marked: true });
      responses.push(await found?.verb.run(found.rest, request, services));
    }
    return { entries: [tried, ...responses.flatMap((response) => response?.entries ?? [])] };
  },
};
