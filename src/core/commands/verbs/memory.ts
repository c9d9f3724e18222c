import { Problem } from "../../../base/problem.ts";
import { shorten } from "../../../base/wording.ts";
import { askedIn, MEMORY_LENGTH, type Remembered } from "../../../memory/remembered.ts";
import { typeName } from "../../../memory/type-name.ts";
import { markdownText } from "../../../record/escape.ts";
import { erase, type ErasureParts } from "../../erasure/erase.ts";
import { argumentOf } from "../grammar.ts";
import { t } from "../lines.ts";
import { memoryIsOff, reply, type VerbRequest, requireModerator, type Verb } from "../verb.ts";

const MOST_LISTED = 30;

function describe(entry: Remembered, { catalog }: VerbRequest, length = 300): string {
  const { id, type, by, text, link, done } = entry;
  const party = entry.party && (catalog.findParty(entry.party)?.name ?? entry.party);
  const kind = [
    done ? t("memory.entryDone", { type: typeName(type) }) : typeName(type),
    by && t("memory.entryBy", { name: by }),
    party && t("memory.entryIn", { party }),
  ]
    .filter(Boolean)
    .join(" ");
  return [
    `- \`${id}\` (${markdownText(kind)})`,
    markdownText(shorten(text, length)),
    link && t("threadLink", { link }),
  ]
    .filter(Boolean)
    .join(" ");
}

export const memoryVerbs: Verb<"access" | keyof ErasureParts>[] = [
  {
    names: ["memory"],
    whenRead: "shows",
    takes: () => "[on|off]",
    about: () => t("memory.about"),
    fits: (rest) => /^(?:on|off)?$/i.test(argumentOf(rest)),
    async run(rest, request, services) {
      const { memory } = services;
      const { place } = request;
      if (rest !== "") {
        await requireModerator(request, services, t("memory.moderatorAction"));
        const on = argumentOf(rest).toLowerCase() === "on";
        await memory.setOn(place, on);
        return reply(t(on ? "memory.turnedOn" : "memory.turnedOff"));
      }
      const entries = await memory.list(place);
      const state = (await memory.isOn(place)) ? "" : `${t("memory.offHere")} `;
      if (entries.length === 0) return reply(state + t("memory.empty"));
      const text = [
        state + t("memory.count", { count: entries.length }),
        ...entries.slice(-MOST_LISTED).map((entry) => describe(entry, request)),
      ];
      if (entries.length <= MOST_LISTED) return reply(text.join("\n"));
      const all = {
        name: "memory.md",
        text: entries.map((entry) => describe(entry, request, Infinity)).join("\n"),
      };
      return reply([...text, "", t("memory.newest", { count: MOST_LISTED })].join("\n"), {
        documents: [all],
      });
    },
  },
  {
    names: ["remember", "remember that"],
    takes: () => t("remember.takes"),
    about: () => t("remember.about"),
    // A question is not a fact. A question mark inside a URL does not count.
    fits: (rest) => !/[?？](?:\s|$)/.test(rest),
    reword: (text) => ({ kept: { text: shorten(text, MEMORY_LENGTH) } }),
    async run(text, { place, author, message, room }, { memory }) {
      if (text === "") throw new Problem(t("remember.empty"));
      const link = message?.link ?? room?.opened.link;
      const fact = {
        type: "fact",
        text,
        by: author.name,
        people: [author.id],
        link,
        ...askedIn(message, place),
      };
      const kept = await memory.addOnce(place, fact);
      if (!kept) throw memoryIsOff();
      const entries = room?.status === "open" ? [{ type: "recalled" as const, ids: [kept.id] }] : undefined;
      return { ...reply(t("remember.done", { id: kept.id })), entries };
    },
  },
  {
    names: ["forget"],
    takes: () => t("forget.takes"),
    about: () => t("forget.about"),
    fits: (rest) => /^(?:all|everything|(?:[#`\s,\d]|and)*)$/i.test(argumentOf(rest)),
    async run(rest, request, services) {
      if (rest === "") throw new Problem(t("forget.unnamed"));
      const ids = rest.match(/\d+/g)?.map(Number) ?? "all";
      if (ids === "all") await requireModerator(request, services, t("forget.moderatorAction"));
      const { place } = request;
      const gone = (await services.memory.list(place)).filter(({ id }) => ids === "all" || ids.includes(id));
      await erase(services, { type: "forget", place, ids });
      const missing = ids === "all" ? [] : ids.filter((id) => !gone.some((entry) => entry.id === id));
      const unknown = missing.length > 0 ? t("forget.unknown", { ids: missing.map(String) }) : "";
      if (gone.length === 0 && unknown) throw new Problem(unknown);
      if (gone.length === 0) return reply(t("forget.empty"));
      const what =
        ids === "all"
          ? [t("forget.all", { count: gone.length })]
          : // Its words are not repeated, since this answer is a post like any other.
            [t("forget.done"), ...gone.map((entry) => describe({ ...entry, text: "" }, request))];
      return reply([...what, unknown && `\n${unknown}`].filter(Boolean).join("\n"));
    },
  },
];
