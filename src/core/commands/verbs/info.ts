import { cutTo } from "../../../base/lists.ts";
import { bullets, listOf, shorten } from "../../../base/wording.ts";
import { labelOf, type Party, unseated } from "../../../cast/cast.ts";
import { typedName } from "../../../cast/catalog.ts";
import { shownWords } from "../../../cast/shown-words.ts";
import type { Spend } from "../../../models/ledger.ts";
import type { Button } from "../../log/entry.ts";
import { modelOf } from "../../log/seats.ts";
import { helpInRoom, helpToBegin, listVerbs } from "../help.ts";
import { t } from "../lines.ts";
import { describeCast, describeMemory, describeMode, partyButton } from "../opener.ts";
import { defaultParty } from "../room-setup.ts";
import { reply, type VerbRequest, type Verb } from "../verb.ts";

const MOST_PICKS = 10;
const MOST_LISTED = 60;
const MOST_RECORDS = 20;

const picker = ({ catalog }: VerbRequest): Button[] =>
  catalog.parties
    .filter(({ id }) => id.length < 70)
    .slice(0, MOST_PICKS)
    .map(({ id, name }) => partyButton(shorten(name, 70), id));

function describeParty(party: Party, request: VerbRequest): string {
  const { id, name, members, openCast, unresolved } = party;
  const isDefault = id === defaultParty(request).id;
  const cast = listOf(members.map(labelOf)) || t(openCast ? "list.openCast" : "list.nobody");
  const missing = unresolved.length > 0 ? ` ${t("list.notFound", { names: unresolved })}` : "";
  return `- \`${typedName(request.catalog, party)}\` **${name}**${isDefault ? ` ${t("list.default")}` : ""}: ${cast}${missing}`;
}

const dollars = (amount: number): string => `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;

function describeSpend({ dollars: spent, tokens: count, cap }: Spend): string {
  const priced = Number.isFinite(cap.dollars)
    ? t("usage.ofCap", { spent: dollars(spent), cap: dollars(cap.dollars) })
    : dollars(spent);
  if (count === 0) return priced;
  const tokens = Number.isFinite(cap.tokens)
    ? t("usage.tokensOfCap", { count, cap: cap.tokens })
    : t("usage.tokens", { count });
  return t("usage.withUnpriced", { dollars: priced, tokens });
}

export const infoVerbs: Verb<"verbs" | "formats" | "memory" | "ledger" | "records">[] = [
  {
    names: ["help", "", "--help"],
    whenRead: "runs",
    takes: () => t("help.takes"),
    about: () => t("help.about"),
    fits: (rest) => /^(?:all|commands)?$/i.test(rest),
    run(rest, request, services) {
      if (rest !== "") return reply(listVerbs(services.verbs));
      const inRoom = helpInRoom(request, services);
      return inRoom ? reply(inRoom) : reply(helpToBegin(request, services), { buttons: picker(request) });
    },
  },
  {
    names: ["list", "--list-groups", "parties", "list parties"],
    whenRead: "runs",
    about: () => t("list.about"),
    run(_, request) {
      const { parties, problems } = request.catalog;
      const described = parties.map((party) => describeParty(party, request));
      const others = unseated(request.catalog).slice(0, MOST_LISTED);
      const broken = new Set(problems.filter(({ severity }) => severity === "error").map(({ file }) => file));
      const lines = [
        ...cutTo(described, MOST_LISTED, (count) => `\n${t("list.more", { count })}`),
        others.length > 0 && `\n${t("list.onCall", { names: others.map(labelOf) })}`,
        broken.size > 0 && `\n${t("list.broken", { count: broken.size })}`,
      ];
      return reply(lines.filter(Boolean).join("\n"), { buttons: picker(request) });
    },
  },
  {
    names: ["who", "who is here", "who's here"],
    whenRead: "runs",
    about: () => t("who.about"),
    async run(_, request, { memory }) {
      const { room, place } = request;
      if (!room) return reply(`${t("who.noRoom")}\n${describeParty(defaultParty(request), request)}`);
      const { setup, status } = room;
      const titles = setup.cast.map(
        (persona) =>
          `- ${[labelOf(persona), shownWords(persona.title), modelOf(room, persona)].filter(Boolean).join(", ")}`,
      );
      const state = [
        describeMode(setup.mode),
        describeMemory(setup, await memory.isOn(place)),
        setup.quiet && t("who.quiet"),
        status !== "open" && t("who.ended"),
      ];
      return reply([describeCast(setup), ...titles, "", state.filter(Boolean).join(" ")].join("\n"));
    },
  },
  {
    names: ["usage"],
    whenRead: "runs",
    about: () => t("usage.about"),
    async run(_, { place, room, author }, { ledger }) {
      const spend = await ledger.spend(place, room?.opened.at, author);
      const used = room && (await ledger.room(place, room.opened.at));
      const lines = [
        used &&
          `${t("usage.room", { spend: describeSpend(spend.room), count: used.calls })} ${t("usage.cache", { dollars: dollars(Math.max(0, used.savedDollars)), count: used.cacheReadTokens })}`,
        spend.personDay && t("usage.person", { spend: describeSpend(spend.personDay) }),
        t("usage.channel", { spend: describeSpend(spend.channelDay) }),
        t("usage.month", { spend: describeSpend(spend.month) }),
      ];
      return reply(bullets(lines.filter((line) => line !== undefined)));
    },
  },
  {
    names: ["records"],
    whenRead: "runs",
    about: () => t("records.about"),
    async run(_, { place }, { records }) {
      const all = (await records.list(place)).map(
        ({ date, title, party, link }) =>
          `- ${date}, ${party}: ${shorten(title, 100)}${link ? ` ${t("threadLink", { link })}` : ""}`,
      );
      const lines = cutTo(all, MOST_RECORDS, (count) => `\n${t("records.more", { count })}`);
      return reply(lines.join("\n") || t("records.none"));
    },
  },
];
