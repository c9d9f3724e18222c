import { languageCalled, switchLanguage, translatedLanguages } from "../../../base/language.ts";
import { foldName, sameName } from "../../../base/names.ts";
import { channelPath } from "../../../base/place.ts";
import { Problem } from "../../../base/problem.ts";
import { bullets } from "../../../base/wording.ts";
import { END, STOP } from "../../log/signals.ts";
import { mayReadRepositories } from "../../room/channel-repository.ts";
import { changeChannelSettings, type ChannelSettings } from "../../room/channel-settings.ts";
import { argumentOf } from "../grammar.ts";
import { hostLanguage } from "../language.ts";
import { t } from "../lines.ts";
import { modeCalled, partyCalled, unknownMode, unknownParty } from "../names.ts";
import { defaultParty } from "../room-setup.ts";
import { type Needs, reply, type VerbRequest, requireModerator, type Verb } from "../verb.ts";

const SETTING =
  /^(?:default )?(party|mode|document[- ]language|language|rules?|remove rule|repo(?:sitory)?|mentions|autocomplete)(?:\s*[:=]\s*|\s+|$)([^]*)$/i;
const RESET = /^(?:default|none|reset|clear)$/i;
const LIMITS = { rules: 20, rule: 500, language: 40 };

const translatedNames = (): string[] =>
  translatedLanguages().map((tag) => new Intl.DisplayNames(tag, { type: "language" }).of(tag) ?? tag);

function describe(request: VerbRequest, channel: ChannelSettings): string {
  const { mode, language, documentLanguage, repository, rules = [] } = channel;
  return bullets([
    t("settings.party", { party: defaultParty({ ...request, channel }).name }),
    mode ? t("settings.mode", { mode }) : t("settings.noMode"),
    language ? t("settings.language", { language }) : t("settings.noLanguage"),
    ...(language && !languageCalled(language)
      ? [t("settings.untranslated", { languages: translatedNames() })]
      : []),
    documentLanguage
      ? t("settings.documentLanguage", { language: documentLanguage })
      : t("settings.noDocumentLanguage"),
    ...(repository ? [t("settings.repository", { name: repository })] : []),
    ...rules.map((rule, index) => t("settings.rule", { number: index + 1, rule })),
  ]);
}

function changeOf(
  name: string,
  value: string,
  { catalog }: VerbRequest,
  { rules = [] }: ChannelSettings,
): ChannelSettings {
  const word = argumentOf(value);
  const resets = RESET.test(word);
  if (name === "party") {
    const party = partyCalled(catalog, word);
    if (!party && !resets) throw unknownParty(catalog, word);
    return { party: party?.id };
  }
  if (name === "mode") {
    const mode = modeCalled(word);
    if (!mode && !resets) throw unknownMode();
    return { mode };
  }
  if (name.endsWith("language")) {
    if (word.length > LIMITS.language) throw new Problem(t("settings.badLanguage"));
    return { [name === "language" ? name : "documentLanguage"]: resets ? undefined : word };
  }
  if (name === "removerule") {
    if (rules[Number(word) - 1] === undefined) throw new Problem(t("settings.unknownRule", { number: word }));
    return { rules: rules.toSpliced(Number(word) - 1, 1) };
  }
  if (resets) return { rules: [] };
  if (rules.length >= LIMITS.rules || value.length > LIMITS.rule) {
    throw new Problem(t("settings.tooManyRules", { most: LIMITS.rules, length: LIMITS.rule }));
  }
  return { rules: [...rules, value.replace(/\s+/g, " ")] };
}

function repositoryCalled(
  word: string,
  { place }: VerbRequest,
  services: Needs<"repositories" | "sharedChannels">,
): string | undefined {
  const names = services.repositories.map(({ name }) => name);
  const named = names.find((name) => sameName(name, word));
  if (!named && RESET.test(word)) return undefined;
  if (!mayReadRepositories(services, place))
    throw new Problem(t("settings.repositoryShared", { channel: place.channel }));
  if (named) return named;
  throw new Problem(
    names.length > 0 ? t("settings.unknownRepository", { names }) : t("settings.noRepositories"),
  );
}

async function turnOnMentions({ platform, place, catalog }: VerbRequest, value: string): Promise<string> {
  if (place.privacy === "direct") throw new Problem(t("mentions.direct"));
  if (!platform.makeMentionable) throw new Problem(t("mentions.already"));
  if (!/^on$/i.test(argumentOf(value))) throw new Problem(t("mentions.onlyOn"));
  const members = new Map(
    catalog.parties.flatMap((party) => party.members).map((persona) => [persona.name, persona]),
  );
  await platform.makeMentionable(place, [...members.values()]);
  return t("mentions.done", { names: [...members.keys()] });
}

export const settingsVerbs: Verb<"store" | "rooms" | "access" | "repositories" | "sharedChannels">[] = [
  {
    names: ["settings"],
    whenRead: "shows",
    takes: () => t("settings.takes"),
    about: () => t("settings.about"),
    fits: (rest) => rest === "" || SETTING.test(rest),
    async run(rest, request, services) {
      const [, typed = "", value = ""] = SETTING.exec(rest) ?? [];
      if (value === "") return reply(`${describe(request, request.channel)}\n\n${t("settings.howTo")}`);
      await requireModerator(request, services, t("settings.moderatorAction"));
      if (request.place.privacy === "private-thread") throw new Problem(t("settings.privateThread"));
      const name = foldName(typed);
      if (name === "mentions" || name === "autocomplete") return reply(await turnOnMentions(request, value));
      if (name.startsWith("repo")) {
        const repository = repositoryCalled(argumentOf(value), request, services);
        await changeChannelSettings(services.store, request.place, () => ({ repository }));
        return reply(repository ? t("settings.linked", { name: repository }) : t("settings.unlinked"));
      }
      const changed = await changeChannelSettings(services.store, request.place, (settings) =>
        changeOf(name, value, request, settings),
      );
      if (name === "language")
        switchLanguage(await hostLanguage({ ...request, channel: changed, room: undefined }));
      return reply(`${t("settings.saved")}\n${describe(request, changed)}`);
    },
  },
  {
    names: ["off"],
    about: () => t("off.about"),
    async run(_, request, services) {
      const { store, rooms } = services;
      await requireModerator(request, services, t("off.moderatorAction"));
      await changeChannelSettings(store, request.place, () => ({ off: true }));
      for (const mark of await store.values.keys(`open:${channelPath(request.place)}/`)) {
        await rooms.append(
          mark.replace(/^open:/, "room:"),
          [STOP.entry(request.author), END.entry(request.author, "silent")],
          { wake: true },
        );
      }
      return reply(t("off.done"));
    },
  },
  {
    names: ["on"],
    isOffered: () => false,
    about: () => t("on.about"),
    async run(_, request, services) {
      await requireModerator(request, services, t("on.moderatorAction"));
      await changeChannelSettings(services.store, request.place, () => ({ off: false }));
      return reply(t("on.done"));
    },
  },
];
