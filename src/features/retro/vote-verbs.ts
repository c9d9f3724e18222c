import { Problem } from "../../base/problem.ts";
import { shorten } from "../../base/wording.ts";
import { type AnyVerb, inFormat, reply, roomOf, type Verb } from "../../core/commands/verb.ts";
import type { Room } from "../../core/log/room.ts";
import { markdownText } from "../../record/escape.ts";
import { myVotesButton } from "./ballot.ts";
import { t } from "./lines.ts";
import { RETRO } from "./party.ts";
import { phaseOf, REGROUP, UNVOTE, VOTE, votesIn } from "./state.ts";
import { type Theme, themesOf } from "./themes.ts";
import { roomOpenFor } from "./verbs.ts";

const NUMBERS = /^(?:for )?\d(?:[\d\s,]|and){0,60}$/i;
const ADVICE_LENGTH = 1_000;

const isVoting = (room: Room | undefined): boolean => room !== undefined && phaseOf(room) === "voting";
const titlesOf = (themes: Theme[]): string[] => themes.map(({ title }) => `**${markdownText(title)}**`);

const yourVotes = (own: Theme[]): string =>
  own.length > 0 ? t("voting.yours", { themes: titlesOf(own) }) : t("voting.noneOfYours");

/** `wants` says whether the person ends up with a vote on a theme that they name. */
const voting =
  (wants: (has: boolean, isRead: boolean) => boolean): Verb["run"] =>
  (rest, request) => {
    const { author, message, fromReading = false } = request;
    const themes = themesOf(roomOpenFor(request, "voting"));
    const named = [...new Set(rest.match(/\d+/g)?.map(Number))].map((number) => {
      const theme = themes[number - 1];
      if (!theme) throw new Problem(t("voting.noTheme", { number, last: themes.length }));
      return theme;
    });
    const had = (theme: Theme): boolean => theme.voters.has(author.id);
    const has = (theme: Theme): boolean =>
      named.includes(theme) ? wants(had(theme), fromReading) : had(theme);
    const changed = named.filter((theme) => had(theme) !== has(theme));
    const entries = changed.map((theme) => (has(theme) ? VOTE : UNVOTE).entry(author, theme.number));
    const dropped = titlesOf(changed.filter(had));
    const takenBack = dropped.length > 0 && t("voting.takenBack", { themes: dropped });
    if (!message)
      return { entries, ...reply([takenBack, yourVotes(themes.filter(has))].filter(Boolean).join(" ")) };
    // The answer to a message is public, so it says nothing of their other votes.
    if (takenBack) return { entries, ...reply(takenBack, { buttons: [myVotesButton()] }) };
    void request.platform.acknowledge(request.place, message.id);
    return { entries };
  };

const vote: Verb = {
  names: ["vote"],
  whenRead: "runs",
  isOffered: inFormat(RETRO),
  unlimited: true,
  takes: () => t("vote.takes"),
  about: () => t("vote.about"),
  fits: (rest) => NUMBERS.test(rest),
  // To say once more what one is for is not to take it back.
  run: voting((has, isRead) => isRead || !has),
};

const unvote: Verb = {
  ...vote,
  names: ["unvote"],
  isOffered: isVoting,
  about: () => t("unvote.about"),
  run: voting(() => false),
};

const myVotes: Verb = {
  names: ["my votes"],
  whenRead: "runs",
  isOffered: isVoting,
  unlimited: true,
  about: () => t("myVotes.about"),
  fits: (rest, { room }) => rest === "" && room?.setup.format === RETRO,
  run(_, request) {
    if (request.message) return reply(t("voting.inPrivate"), { buttons: [myVotesButton()] });
    return reply(yourVotes(themesOf(roomOf(request)).filter(({ voters }) => voters.has(request.author.id))));
  },
};

const regroup: Verb<"models"> = {
  names: ["regroup"],
  whenRead: "runs",
  isOffered: isVoting,
  takes: () => t("regroup.takes"),
  about: () => t("regroup.about"),
  fits: (_, { room }) => room?.setup.format === RETRO,
  run(advice, request, { models }) {
    const { author, message, place, platform, ownWords } = request;
    if (votesIn(roomOpenFor(request, "voting")).length > 0) throw new Problem(t("regroup.voted"));
    if (models.offline) throw new Problem(t("regroup.failed", { reason: t("themes.noModel") }));
    const text = shorten(ownWords ?? advice, ADVICE_LENGTH);
    void platform.acknowledge(place, message?.id);
    return { entries: [{ ...REGROUP.entry(author, { text }), messageId: message?.id }] };
  },
};

/** `split theme 1` and `merge themes 2 and 3` are advice as they stand. */
const regroupBy = (name: string): Verb<"models"> => ({
  names: [name],
  whenRead: "runs",
  bare: true,
  fits: (rest, { room }) => room?.setup.format === RETRO && /^themes? \d/i.test(rest),
  run: (rest, request, services) => regroup.run(`${name} ${rest}`, request, services),
});

export const voteVerbs: AnyVerb[] = [vote, unvote, myVotes, regroup, regroupBy("split"), regroupBy("merge")];
