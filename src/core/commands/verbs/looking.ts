import { cutTo } from "../../../base/lists.ts";
import { bullets, countOf, listOf, shorten } from "../../../base/wording.ts";
import { labelOf, type Party, unseated } from "../../../cast/cast.ts";
import type { Spend } from "../../../models/ledger.ts";
import type { Button } from "../../log/entry.ts";
import { describeCast, describeMemory, describeMode, partyButton } from "../opener.ts";
import { defaultParty } from "../room-setup.ts";
import { reply, type VerbRequest, type Verb, wordsFor } from "../verb.ts";

const MOST_PICKS = 10;
const MOST_LISTED = 60;
const MOST_RECORDS = 20;

const picker = ({ catalog }: VerbRequest): Button[] =>
  catalog.parties
    .filter(({ id }) => id.length < 70)
    .slice(0, MOST_PICKS)
    .map(({ id, name }) => partyButton(shorten(name, 70), id));

const HELP = `**Partyline** puts a cast of AI personas in a thread, to disagree with you and with each other.
- \`/party monolith or services?\` opens a room with this channel's party, and \`/party code-review-crew …\` with another.
- In the thread, just talk. \`@Vex …\` asks one persona, and \`//\` starts an aside that they do not hear.
- \`@Party switch PARTY\`, \`summon NAME\`, \`more\` and \`stop\` steer the room, and \`@Party end\` posts the record.
- \`list\` shows the parties, and \`help all\` every command.`;

function describeParty(party: Party, isDefault: boolean): string {
  const cast =
    party.openCast && party.members.length === 0
      ? "open cast"
      : listOf(party.members.map(labelOf)) || "nobody";
  const missing = party.unresolved.length > 0 ? ` (not found: ${listOf(party.unresolved)})` : "";
  return `- \`${party.id}\` **${party.name}**${isDefault ? " (default)" : ""}: ${cast}${missing}`;
}

const dollars = (amount: number): string => `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;

function describeSpend({ dollars: spent, tokens, cap }: Spend): string {
  const of = (limit: number, shown: string): string => (Number.isFinite(limit) ? ` of ${shown}` : "");
  const unpriced =
    tokens > 0
      ? `, and ${countOf(tokens, "token")}${of(cap.tokens, cap.tokens.toLocaleString("en"))} on models with no known price`
      : "";
  return `${dollars(spent)}${of(cap.dollars, dollars(cap.dollars))}${unpriced}`;
}

export const lookingVerbs: Verb[] = [
  {
    names: ["help", "", "--help"],
    takes: "[all]",
    about: "what Partyline can do",
    fits: (rest) => /^(?:all|commands)?$/i.test(rest),
    run(rest, request, { verbs }) {
      if (rest === "") return reply(HELP, { buttons: picker(request) });
      const lines = verbs.flatMap(({ names: [name], takes, about }) =>
        about ? `- \`${[name, wordsFor(takes)].filter(Boolean).join(" ")}\`: ${wordsFor(about)}` : [],
      );
      return reply(lines.join("\n"));
    },
  },
  {
    names: ["list", "--list-groups", "parties", "list parties"],
    about: "the parties",
    run(_, request) {
      const { parties, problems } = request.catalog;
      const chosen = defaultParty(request);
      const described = parties.map((party) => describeParty(party, party.id === chosen.id));
      const others = unseated(request.catalog).slice(0, MOST_LISTED);
      const broken = new Set(problems.filter(({ severity }) => severity === "error").map(({ file }) => file));
      const lines = [
        ...cutTo(described, MOST_LISTED, (more) => `\n…and ${more} more, which \`partyline parties\` lists.`),
        others.length > 0 && `\nAlso on call: ${listOf(others.map(labelOf))}.`,
        broken.size > 0 &&
          `\n${countOf(broken.size, "party file")} could not be read in full; \`partyline parties --check\` says why.`,
      ];
      return reply(lines.filter(Boolean).join("\n"), { buttons: picker(request) });
    },
  },
  {
    names: ["who", "who is here", "who's here"],
    about: "who is in the room, and in which mode",
    async run(_, request, { memory }) {
      const { room, place } = request;
      if (!room)
        return reply(
          `No room is open here. This channel's party:\n${describeParty(defaultParty(request), true)}`,
        );
      const { setup, status } = room;
      const titles = setup.cast.map(
        (persona) => `- ${[labelOf(persona), persona.title, persona.model].filter(Boolean).join(", ")}`,
      );
      const state = [
        describeMode(setup.mode),
        describeMemory(setup, await memory.isOn(place)),
        setup.quiet && "Quiet.",
        status !== "open" && "The room has ended.",
      ];
      return reply([`${describeCast(setup)}.`, ...titles, "", state.filter(Boolean).join(" ")].join("\n"));
    },
  },
  {
    names: ["usage"],
    about: "what was spent, and what the cache saved",
    async run(_, { place, room, author }, { ledger }) {
      const spend = await ledger.spend(place, room?.opened.at, author);
      const used = room && (await ledger.room(place, room.opened.at));
      const inRoom =
        used &&
        `This room: ${describeSpend(spend.room)}, in ${countOf(used.calls, "call")}. The cache saved ${dollars(Math.max(0, used.savedDollars))} on ${countOf(used.cacheReadTokens, "token")}.`;
      const overall = [
        ...(spend.personDay ? [`You today, in every channel: ${describeSpend(spend.personDay)}.`] : []),
        `This channel today: ${describeSpend(spend.channelDay)}.`,
        `Everywhere this month: ${describeSpend(spend.month)}.`,
      ];
      return reply(bullets(inRoom ? [inRoom, ...overall] : overall));
    },
  },
  {
    names: ["records"],
    about: "this channel's past records",
    async run(_, { place }, { records }) {
      const all = (await records.list(place)).map(
        ({ date, title, party, link }) =>
          `- ${date}, ${party}: ${shorten(title, 100)}${link ? ` ([thread](${link}))` : ""}`,
      );
      const lines = cutTo(all, MOST_RECORDS, (more) => `\n…and ${more} older ones.`);
      return reply(lines.join("\n") || "No records yet. A room leaves one when it ends.");
    },
  },
];
