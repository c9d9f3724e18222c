import { Problem } from "../../base/problem.ts";
import { shorten } from "../../base/wording.ts";
import { echo } from "../../core/commands/echo.ts";
import type { Verb } from "../../core/commands/verb.ts";
import { notice } from "../../core/log/entry.ts";
import { fileReader, type ReaderParts } from "../../core/room/file-reader.ts";
import { hear } from "../../core/room/intake.ts";
import { holdsCode } from "../../material/diff-in-message.ts";
import { leadsToCode, linksIn } from "../../material/links/addresses.ts";
import type { GitHub } from "../../material/pull-request.ts";
import { t } from "./lines.ts";
import { AGAIN, newestCode, REVIEW } from "./requests.ts";

const CREW = "code-review-crew";

export const reviewVerb = (gitHub: GitHub): Verb<keyof ReaderParts> => ({
  names: ["review"],
  takes: () => t("review.takes"),
  about: () => t("review.about"),
  fits: (rest, { uploads }) =>
    rest === "" ||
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
    const isHeardAlready = request.fromReading && message;
    if (isHeardAlready || (rest === "" && uploads.length === 0)) {
      if (!isHeardAlready && !newestCode(room, gitHub, Infinity)) throw new Problem(t("review.noCode"));
      return { entries: [AGAIN.entry(author)] };
    }
    const shown = message ? [] : [notice(echo(author, shorten(rest || (uploads[0]?.name ?? ""), 500)))];
    const heard = await hear({ ...request, text: rest }, "everyone", fileReader(services, room, room));
    return { entries: [...shown, ...heard, AGAIN.entry(author)] };
  },
});
