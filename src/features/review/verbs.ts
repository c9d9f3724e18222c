import { whoIs } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import { shorten } from "../../base/wording.ts";
import { echo } from "../../core/commands/echo.ts";
import { numberIn } from "../../core/commands/grammar.ts";
import { heardFrom, reply, roomOf, type Verb } from "../../core/commands/verb.ts";
import { notice } from "../../core/log/entry.ts";
import { fileReader, type ReaderParts } from "../../core/room/file-reader.ts";
import { hear } from "../../core/room/intake.ts";
import { holdsCode } from "../../material/diff-in-message.ts";
import { leadsToCode, linksIn } from "../../material/links/addresses.ts";
import type { GitHub } from "../../material/pull-request.ts";
import { DISMISS, dismissalOf } from "./dismissals.ts";
import type { Judged } from "./findings.ts";
import { historyOf } from "./history.ts";
import { keepDismissed } from "./kept-dismissals.ts";
import { t } from "./lines.ts";
import { AGAIN, newestCode, requestsIn, REVIEW } from "./requests.ts";

const CREW = "code-review-crew";

export const reviewVerb = (gitHub: GitHub): Verb<keyof ReaderParts> => ({
  names: ["review"],
  takes: () => t("review.takes"),
  about: () => t("review.about"),
  fits: (rest, { uploads, marked }) =>
    rest === "" ||
    marked ||
    uploads.length > 0 ||
    gitHub.linksIn(rest).length > 0 ||
    linksIn(rest).some(leadsToCode) ||
    holdsCode({ text: rest }),
  whenRead: "runs",
  speaks: true,
  async run(rest, request, services) {
    const { room, catalog, author, message, uploads } = request;
    if (room?.setup.format !== REVIEW || room.opened.origin === "guest") {
      const party = catalog.findParty(CREW) ?? catalog.parties.find(({ format }) => format === REVIEW);
      return { open: { words: rest, party, format: REVIEW, keepsTalk: room?.status === "open" } };
    }
    if (room.status === "ending") throw new Problem(t("review.ending"));
    const isHeardAlready = message && room.messages.get(message.id)?.type === "heard";
    if (isHeardAlready || (rest === "" && uploads.length === 0)) {
      if (!newestCode(room, gitHub, Infinity) && requestsIn(room, gitHub).length === 0)
        throw new Problem(t("review.noCode"));
      return { entries: [AGAIN.entry(author)] };
    }
    const shown = message ? [] : [notice(echo(author, shorten(rest || (uploads[0]?.name ?? ""), 500)))];
    const heard = await hear({ ...request, text: rest }, "everyone", fileReader(services, room, room));
    return { entries: [...shown, ...heard, AGAIN.entry(author)] };
  },
});

const NUMBER_AND_REASON = /^#?(\d{1,6})(?:$|[\s:,.：，]+)([^]*)/;

/** It shares its name with the verb that sends a persona away, and is told from that by its number. */
export const dismissVerb = (gitHub: GitHub): Verb<"store"> => ({
  names: ["dismiss"],
  whenRead: "runs",
  isOffered: (room) => room?.setup.format === REVIEW,
  takes: () => t("dismiss.takes"),
  about: () => t("dismiss.about"),
  bare: true,
  fits: (rest, { room, bare }) =>
    NUMBER_AND_REASON.test(rest) &&
    (room?.setup.format === REVIEW || (!bare && numberIn(rest) !== undefined)),
  // After End it opens the room again, so that the next record has it.
  speaks: true,
  async run(rest, request, { store }) {
    const room = roomOf(request);
    const { author, message, id: commandId } = request;
    const [, digits, reason] = NUMBER_AND_REASON.exec(rest) ?? [];
    const number = Number(digits);
    const { current } = historyOf(room, gitHub);
    const findings = current.flatMap(({ report }) => report.findings).filter((each) => each.number > 0);
    const finding = findings.find((each) => each.number === number);
    const isOpen = (each: Judged): boolean => !each.dismissed && !dismissalOf(room, each);
    const review = current.find(({ report }) => report.findings.some((each) => each === finding));
    if (!finding || !review) {
      const numbers = findings.filter(isOpen).map((each) => `${each.number}`);
      throw new Problem(
        numbers.length > 0
          ? t("dismiss.unknown", { number, numbers: numbers.slice(0, 25) })
          : t("dismiss.none"),
      );
    }
    if (!isOpen(finding)) return reply(t("dismiss.already", { number }));
    await keepDismissed(store, room, review, [{ ...finding, dismissed: { by: whoIs(author) } }]);
    return {
      entries: [
        ...(reason && !message ? [notice(echo(author, reason))] : []),
        ...(reason ? [{ ...heardFrom(request, reason, "nobody"), commandId }] : []),
        DISMISS.entry(author, { number, id: finding.id, reason: reason ? commandId : undefined }),
        notice(t("dismiss.done", { name: author.name, number }), { inTalk: true }),
      ],
    };
  },
});
