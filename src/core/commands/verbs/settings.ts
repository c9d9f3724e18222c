import { foldName } from "../../../base/names.ts";
import { channelPath } from "../../../base/place.ts";
import { Problem } from "../../../base/problem.ts";
import { listOf } from "../../../base/wording.ts";
import { changeChannelSettings, type ChannelSettings } from "../../room/channel-settings.ts";
import { argumentOf } from "../grammar.ts";
import { modeCalled, partyCalled, unknownMode, unknownParty } from "../names.ts";
import { defaultParty } from "../room-setup.ts";
import { reply, type VerbRequest, requireModerator, signal, type Verb } from "../verb.ts";

const SETTING =
  /^(?:default )?(party|mode|document[- ]language|language|rules?|remove rule|mentions|autocomplete)(?:\s*[:=]\s*|\s+|$)([^]*)$/i;
const RESET = /^(?:default|none|reset|clear)$/i;
const LIMITS = { rules: 20, rule: 500, language: 40 };

const CHANGES = `Change one with \`settings party PARTY\`, \`settings mode MODE\`, \`settings language LANGUAGE\`, \`settings document-language LANGUAGE\`, \`settings rule TEXT\` or \`settings remove rule N\`; \`default\` as the value undoes it. \`settings mentions on\` has the platform complete personas' names.`;

function describe(request: VerbRequest, channel: ChannelSettings): string {
  return [
    `- Party: ${defaultParty({ ...request, channel }).name}`,
    `- Mode: ${channel.mode ?? "each party's own"}`,
    `- Language: ${channel.language ?? "the one that people write in"}`,
    `- Document language: ${channel.documentLanguage ?? "the same"}`,
    ...(channel.rules ?? []).map((rule, index) => `- Rule ${index + 1}: ${rule}`),
  ].join("\n");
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
    if (word.length > LIMITS.language)
      throw new Problem("Name one language, such as `settings language German`.");
    return { [name === "language" ? name : "documentLanguage"]: resets ? undefined : word };
  }
  if (name === "removerule") {
    if (rules[Number(word) - 1] === undefined)
      throw new Problem(`There is no rule ${word}. \`settings\` numbers them.`);
    return { rules: rules.toSpliced(Number(word) - 1, 1) };
  }
  if (resets) return { rules: [] };
  if (rules.length >= LIMITS.rules || value.length > LIMITS.rule) {
    throw new Problem(
      `A channel holds ${LIMITS.rules} rules of ${LIMITS.rule} characters each. Shorten this one, or remove another.`,
    );
  }
  return { rules: [...rules, value.replace(/\s+/g, " ")] };
}

async function turnOnMentions({ platform, place, catalog }: VerbRequest, value: string): Promise<string> {
  if (place.privacy === "direct") throw new Problem("Say that in a channel: it changes the whole workspace.");
  if (!platform.makeMentionable) throw new Problem("Names are completed here already.");
  if (!/^on$/i.test(argumentOf(value)))
    throw new Problem("Say `settings mentions on`. To undo it, delete the personas' roles or user groups.");
  const members = new Map(
    catalog.parties.flatMap((party) => party.members).map((persona) => [persona.name, persona]),
  );
  await platform.makeMentionable(place, [...members.values()]);
  return `Typing @ now offers ${listOf([...members.keys()])}. They notify nobody.`;
}

export const settingsVerbs: Verb[] = [
  {
    names: ["settings"],
    takes: "[NAME VALUE]",
    about: "this channel's party, mode, language and standing rules",
    fits: (rest) => rest === "" || SETTING.test(rest),
    async run(rest, request, services) {
      const [, typed = "", value = ""] = SETTING.exec(rest) ?? [];
      if (value === "") return reply(`${describe(request, request.channel)}\n\n${CHANGES}`);
      await requireModerator(request, services, "change this channel's settings");
      if (request.place.privacy === "private-thread")
        throw new Problem(
          "Settings are the whole channel's, and all there can read them. Change them in the channel.",
        );
      const name = foldName(typed);
      if (name === "mentions" || name === "autocomplete") return reply(await turnOnMentions(request, value));
      const changed = await changeChannelSettings(services.store, request.place, (settings) =>
        changeOf(name, value, request, settings),
      );
      return reply(`Saved, for the rooms that open from now on.\n${describe(request, changed)}`);
    },
  },
  {
    names: ["off"],
    about: "silence the bot in this channel",
    async run(_, request, services) {
      const { store, rooms } = services;
      await requireModerator(request, services, "turn Partyline off here");
      await changeChannelSettings(store, request.place, () => ({ off: true }));
      for (const mark of await store.values.keys(`open:${channelPath(request.place)}/`)) {
        await rooms.append(
          mark.replace(/^open:/, "room:"),
          [signal("stop", request.author), signal("end", request.author, "silent")],
          { wake: true },
        );
      }
      return reply("Partyline is off in this channel, and its open rooms have ended. `on` brings it back.");
    },
  },
  {
    names: ["on"],
    about: "undo off",
    async run(_, request, services) {
      await requireModerator(request, services, "turn Partyline on here");
      await changeChannelSettings(services.store, request.place, () => ({ off: false }));
      return reply("Partyline is on in this channel.");
    },
  },
];
