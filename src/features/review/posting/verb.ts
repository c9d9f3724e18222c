import { Problem } from "../../../base/problem.ts";
import { roomOf, type Verb } from "../../../core/commands/verb.ts";
import { REVIEW } from "../requests.ts";
import { t } from "./lines.ts";
import { CONFIRM, draftResult, postableIn, type Poster, PREVIEW } from "./steps.ts";

/** `post` shows the text, and the button under that text is `post` with the draft's name. */
export const postVerb = (poster: Poster): Verb => ({
  names: ["post"],
  isOffered: (room) => room?.setup.format === REVIEW,
  about: () => t("about"),
  fits: (rest, { room }) => room?.setup.format === REVIEW && /^(?:\d+|[0-9a-f]{12})?$/.test(rest),
  speaks: true,
  run(name, request) {
    const room = roomOf(request);
    const postable = postableIn(room, poster);
    if (typeof postable === "string") throw new Problem(postable);
    if (!name) return { entries: [PREVIEW.entry(request.author)] };
    const draft = draftResult(name).read(room);
    if (!draft) throw new Problem(t("noPreview"));
    if (draft.version !== postable.version) throw new Problem(t("changed"));
    return { entries: [CONFIRM.entry(request.author, name)] };
  },
});
