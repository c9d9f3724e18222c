import { Problem } from "../../base/problem.ts";
import { DAY_MS, dayOf, showDay } from "../../base/time.ts";
import { noteCommitments, type NoteUses } from "../../core/commands/commitments/note.ts";
import { numberIn } from "../../core/commands/grammar.ts";
import { reply, type Verb, type VerbResponse } from "../../core/commands/verb.ts";
import { notice } from "../../core/log/entry.ts";
import { actionLine } from "../../memory/action-line.ts";
import { Actions } from "../../memory/actions.ts";
import { isCommitment, standing } from "../../memory/remembered.ts";
import { markdownText, safeLink } from "../../record/escape.ts";
import { t } from "./lines.ts";

const MOST_LISTED = 30;

function listed(heading: string, lines: string[], name: string): VerbResponse {
  const documents = lines.length > MOST_LISTED ? [{ name, text: lines.join("\n") }] : undefined;
  return reply([heading, ...lines.slice(0, MOST_LISTED)].join("\n"), { documents });
}

const noting = (name: "decide" | "action", type: "decision" | "action"): Verb<NoteUses> => ({
  names: [name],
  takes: () => t(`${name}.takes`),
  about: () => t(`${name}.about`),
  whenRead: "notes",
  commits: type,
  mayBeTopic: type === "decision",
  // A question commits nobody.
  fits: (rest) => !/[?？]$/.test(rest),
  run: (words, request, services) =>
    // With nobody there to have made it, the words are a topic.
    request.platform.unattended
      ? { open: { words: `${name} ${words}` } }
      : noteCommitments([{ type, words }], request, services),
});

export const decide = noting("decide", "decision");
export const action = noting("action", "action");

export const decisions: Verb<"memory"> = {
  names: ["decisions"],
  about: () => t("decisions.about"),
  whenRead: "runs",
  async run(_, { place }, { memory }) {
    if (!(await memory.isOn(place))) return reply(t("decisions.memoryOff"));
    const made = standing(await memory.list(place)).filter(
      (entry) => isCommitment(entry) && entry.type === "decision",
    );
    if (made.length === 0) return reply(t("decisions.none"));
    const lines = made.toReversed().map(({ id, text, by, at, source, link }) => {
      const address = safeLink(link);
      const facts = [
        by && markdownText(by),
        showDay(source?.at ?? at),
        address && `[${t("source")}](${address})`,
      ];
      return `- \`${id}\` ${markdownText(text)} (${facts.filter(Boolean).join(", ")})`;
    });
    return listed(t("decisions.heading", { count: made.length }), lines, "decisions.md");
  },
};

export const list: Verb<"memory"> = {
  names: ["actions", "action items"],
  whenRead: "runs",
  about: () => t("actions.about"),
  async run(_, { place }, { memory }) {
    if (!(await memory.isOn(place))) return reply(t("memoryOff"));
    const open = await new Actions(memory).open(place);
    if (open.length === 0) return reply(t("none"));
    // Any earlier day is over in every time zone.
    const today = dayOf(Date.now() - DAY_MS / 2);
    const lines = open.map((entry) => {
      const item = actionLine(entry);
      return `- ${entry.due && entry.due < today ? t("overdue", { item }) : item}`;
    });
    return listed(t("heading", { count: open.length }), lines, "actions.md");
  },
};

export const done: Verb<"memory" | "formats"> = {
  names: ["done"],
  whenRead: "runs",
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
