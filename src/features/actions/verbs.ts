import { Problem } from "../../base/problem.ts";
import { DAY_MS, dayOf } from "../../base/time.ts";
import { numberIn } from "../../core/commands/grammar.ts";
import { reply, type Verb } from "../../core/commands/verb.ts";
import { notice } from "../../core/log/entry.ts";
import { actionLine } from "../../memory/action-line.ts";
import { Actions } from "../../memory/actions.ts";
import { markdownText } from "../../record/escape.ts";
import { t } from "./lines.ts";

const MOST_LISTED = 30;

export const list: Verb<"memory"> = {
  names: ["actions", "action items"],
  about: () => t("actions.about"),
  async run(_, { place }, { memory }) {
    if (!(await memory.isOn(place))) return reply(t("memoryOff"));
    const open = await new Actions(memory).open(place);
    if (open.length === 0) return reply(t("none"));
    // Any earlier day is over in every time zone.
    const today = dayOf(Date.now() - DAY_MS / 2);
    const lines = open.map((action) => {
      const item = actionLine(action);
      return `- ${action.due && action.due < today ? t("overdue", { item }) : item}`;
    });
    const documents =
      lines.length > MOST_LISTED ? [{ name: "actions.md", text: lines.join("\n") }] : undefined;
    return reply([t("heading", { count: open.length }), ...lines.slice(0, MOST_LISTED)].join("\n"), {
      documents,
    });
  },
};

export const done: Verb<"memory" | "formats"> = {
  names: ["done"],
  takes: () => t("done.takes"),
  about: () => t("done.about"),
  fits: (rest) => numberIn(rest) !== undefined,
  async run(rest, { place, room, author }, { memory, formats }) {
    const id = numberIn(rest) ?? 0;
    const closed = await new Actions(memory).close(place, id);
    if (!closed) throw new Problem(t("unknown", { id }));
    if (room?.status !== "open" || !formats[room.setup.format]?.reviewsActions)
      return reply(t("done", { item: actionLine(closed) }));
    const told = t("markedDone", { name: markdownText(author.name), id, text: markdownText(closed.text) });
    return { entries: [notice(told)] };
  },
};
