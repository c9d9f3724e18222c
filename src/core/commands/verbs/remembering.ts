import { Problem } from "../../../base/problem.ts";
import { countOf, listOf, shorten } from "../../../base/wording.ts";
import { askedIn, MEMORY_LENGTH, type Remembered } from "../../../memory/remembered.ts";
import { markdownText } from "../../../record/escape.ts";
import { erase } from "../../erasure/erase.ts";
import { argumentOf } from "../grammar.ts";
import { memoryIsOff, reply, type VerbRequest, requireModerator, type Verb } from "../verb.ts";

const MOST_LISTED = 30;

function describe(entry: Remembered, { catalog }: VerbRequest, length = 300): string {
  const { id, type, by, text, link, done } = entry;
  const party = entry.party && (catalog.findParty(entry.party)?.name ?? entry.party);
  const kind = [done ? `${type}, done` : type, by && `by ${by}`, party && `in ${party}`]
    .filter(Boolean)
    .join(" ");
  return [
    `- \`${id}\` (${markdownText(kind)})`,
    markdownText(shorten(text, length)),
    link && `([thread](${link}))`,
  ]
    .filter(Boolean)
    .join(" ");
}

export const rememberingVerbs: Verb[] = [
  {
    names: ["memory"],
    takes: "[on|off]",
    about: "see what this channel remembers, or switch that on or off",
    fits: (rest) => /^(?:on|off)?$/i.test(argumentOf(rest)),
    async run(rest, request, services) {
      const { memory } = services;
      const { place } = request;
      if (rest !== "") {
        await requireModerator(request, services, "switch memory on or off");
        const on = argumentOf(rest).toLowerCase() === "on";
        await memory.setOn(place, on);
        return reply(
          on
            ? "Memory is on in this channel."
            : "Memory is off in this channel: nothing is kept or used. `forget all` erases what is there.",
        );
      }
      const entries = await memory.list(place);
      const state = (await memory.isOn(place)) ? "" : "Memory is off here. ";
      if (entries.length === 0) return reply(`${state}This channel remembers nothing yet.`);
      const text = [
        `${state}This channel remembers ${countOf(entries.length, "entry", "entries")}; \`forget ID\` erases one.`,
        ...entries.slice(-MOST_LISTED).map((entry) => describe(entry, request)),
      ];
      if (entries.length <= MOST_LISTED) return reply(text.join("\n"));
      const all = {
        name: "memory.md",
        text: entries.map((entry) => describe(entry, request, Infinity)).join("\n"),
      };
      return reply([...text, "", `These are the newest ${MOST_LISTED}; the file has them all.`].join("\n"), {
        documents: [all],
      });
    },
  },
  {
    names: ["remember", "remember that"],
    takes: "TEXT",
    about: "keep a fact for every party in this channel",
    // A question is not a fact, unless it is part of an address.
    fits: (rest) => !/[?？](?:\s|$)/.test(rest),
    reword: (text) => ({ kept: { text: shorten(text, MEMORY_LENGTH) } }),
    async run(text, { place, author, message, room }, { memory }) {
      if (text === "") throw new Problem("Say what to remember, such as `remember we deploy on Tuesdays`.");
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
      return { ...reply(`Remembered as \`${kept.id}\`. \`forget ${kept.id}\` erases it.`), entries };
    },
  },
  {
    names: ["forget"],
    takes: "ID|all",
    about: "erase from this channel's memory",
    fits: (rest) => /^(?:all|everything|(?:[#`\s,\d]|and)*)$/i.test(argumentOf(rest)),
    async run(rest, request, services) {
      if (rest === "")
        throw new Problem("Say which entry to forget, such as `forget 3`. `memory` lists them.");
      const ids = rest.match(/\d+/g)?.map(Number) ?? "all";
      if (ids === "all") await requireModerator(request, services, "erase all of a channel's memory");
      const { place } = request;
      const gone = (await services.memory.list(place)).filter(({ id }) => ids === "all" || ids.includes(id));
      await erase(services, { type: "forget", place, ids });
      const missing = ids === "all" ? [] : ids.filter((id) => !gone.some((entry) => entry.id === id));
      const unknown =
        missing.length > 0
          ? `This channel has no entry ${listOf(missing.map(String), "disjunction")}. \`memory\` lists them.`
          : "";
      if (gone.length === 0 && unknown) throw new Problem(unknown);
      if (gone.length === 0) return reply("This channel remembers nothing.");
      const what =
        ids === "all"
          ? [`Forgotten: all ${countOf(gone.length, "entry", "entries")}.`]
          : // Its words are not repeated, since this answer is a post like any other.
            ["Forgotten:", ...gone.map((entry) => describe({ ...entry, text: "" }, request))];
      return reply([...what, unknown && `\n${unknown}`].filter(Boolean).join("\n"));
    },
  },
];
