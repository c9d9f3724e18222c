import { setTimeout as sleep } from "node:timers/promises";
import { ApplicationCommandOptionType as Option, ApplicationCommandType as Kind } from "discord.js";
import { InteractionContextType as Context, InteractionResponseType as Answer } from "discord.js";
import { InteractionType, Locale, MessageFlags, Routes } from "discord.js";
import type {
  APIApplicationCommand,
  APIApplicationCommandAutocompleteInteraction,
  APIApplicationCommandInteraction,
} from "discord.js";
import type { APIInteraction, LocalizationMap, RESTPutAPIApplicationCommandsJSONBody } from "discord.js";
import { ENGLISH } from "../../base/catalogue.ts";
import { inLanguage, nearestLanguage } from "../../base/language.ts";
import type { Person, Place } from "../../base/place.ts";
import type { Command, Inbox, Incoming } from "../../core/room/platform.ts";
import { formFor, readButton, readForm } from "./buttons.ts";
import { classify, unlessUnknown } from "./failures.ts";
import { t } from "./lines.ts";
import { askForPermissions, missingPermissions } from "./permissions.ts";
import { openThread } from "./posting.ts";
import { mentionedIn, personOf, readText } from "./read-message.ts";
import { Responder } from "./responder.ts";
import { isDirect, placeOf, type Session } from "./session.ts";
import { uploadOf } from "./uploads.ts";

const COMMAND = "party";

/** For each of Discord's locales that the host has a translation for. */
const localized = (say: () => string): LocalizationMap =>
  Object.fromEntries(
    Object.values(Locale).flatMap((locale) => {
      const tag = nearestLanguage(locale);
      return tag === ENGLISH ? [] : [[locale, inLanguage(tag, say)]];
    }),
  );

const described = (key: "aboutCommand" | "aboutText" | "aboutFile") => ({
  description: t.english[key],
  description_localizations: localized(() => t(key)),
});

const commandsOf = ({ options }: Session): RESTPutAPIApplicationCommandsJSONBody => [
  {
    type: Kind.ChatInput,
    name: COMMAND,
    ...described("aboutCommand"),
    contexts: [Context.Guild, Context.BotDM],
    options: [
      {
        type: Option.String,
        name: "text",
        ...described("aboutText"),
        // Words that are typed or pasted after the command go into a required option, and are otherwise dropped.
        required: true,
        autocomplete: true,
      },
      {
        type: Option.Attachment,
        name: "file",
        ...described("aboutFile"),
      },
    ],
  },
  ...options.shortcuts.map(({ name, label }) => ({
    type: Kind.Message as const,
    name,
    name_localizations: localized(label),
    contexts: [Context.Guild],
  })),
];

/** Discord waits three seconds for completions, and they cannot be deferred. */
const SUGGEST_MS = 2000;

interface Core extends Pick<Inbox, "suggest"> {
  /** Takes its place among the channel's events at once, and resolves when the core is done with it. */
  deliver(command: Promise<Incoming | undefined>): Promise<void>;
}

type CommandParts = Pick<Command, "place" | "text" | "uploads" | "form">;

const isOurCommand = (session: Session, { type, name }: { type: Kind; name: string }): boolean =>
  type === Kind.ChatInput
    ? name === COMMAND
    : type === Kind.Message && session.options.shortcuts.some((shortcut) => shortcut.name === name);

/** The list that we send replaces all of the application's commands, so the others go back in it. */
export async function registerCommands(session: Session): Promise<void> {
  const { rest } = session.client;
  const route = Routes.applicationCommands(session.identity.applicationId);
  const query = new URLSearchParams({ with_localizations: "true" });
  const present = (await rest.get(route, { query }).catch(unlessUnknown)) as
    | APIApplicationCommand[]
    | undefined;
  const others = (present ?? []).filter((one) => !isOurCommand(session, one));
  await rest.put(route, { body: [...commandsOf(session), ...others] });
}

export async function handleInteraction(
  session: Session,
  interaction: APIInteraction,
  core: Core,
): Promise<void> {
  const user = interaction.member?.user ?? interaction.user;
  if (!user || !interaction.channel || interaction.type === InteractionType.Ping) return;
  if ("name" in interaction.data && !isOurCommand(session, interaction.data)) return;
  const author = personOf(user, interaction.member);
  const { locale } = interaction;
  if (!interaction.guild_id) session.directLocales.set(interaction.channel.id, locale);
  const responder = new Responder(session, interaction);
  const located = interaction.guild_id
    ? placeOf(interaction.guild_id, interaction.channel)
    : session.locate(undefined, interaction.channel.id);

  const run = async (request: () => Promise<CommandParts | undefined>): Promise<void> => {
    // If the acknowledgement fails, Discord tells the person to try again.
    const command = responder.acknowledge().then(async (isOurs): Promise<Incoming | undefined> => {
      const asked = isOurs ? await request() : undefined;
      const reply: Command["reply"] = (post) => responder.reply(post);
      return asked && { type: "command", id: interaction.id, author, locale, reply, ...asked };
    });
    await core.deliver(command);
    await responder.finish();
  };
  const pressed = async (given: Pick<Command, "text" | "form">): Promise<CommandParts> => {
    const place = await located;
    const { id, flags = 0, thread } = interaction.message ?? {};
    // A room's opener stands in the channel, but its buttons are for the thread that grew from it.
    const opensThread = !place.thread && (thread !== undefined || (flags & MessageFlags.HasThread) !== 0);
    return { place: opensThread ? { ...place, thread: id } : place, ...given, uploads: [] };
  };

  switch (interaction.type) {
    case InteractionType.ApplicationCommandAutocomplete: {
      const choices = await complete(core, await located, author, interaction);
      await responder.answer({ type: Answer.ApplicationCommandAutocompleteResult, data: { choices } });
      return;
    }
    case InteractionType.MessageComponent: {
      const { command, ask } = readButton(interaction.data.custom_id);
      if (!ask) return run(() => pressed({ text: command }));
      const data = inLanguage(nearestLanguage(locale), () =>
        formFor(interaction.data.custom_id, interaction.message),
      );
      await responder.answer({ type: Answer.Modal, data });
      return;
    }
    case InteractionType.ModalSubmit:
      return run(() => pressed(readForm(interaction.data)));
    case InteractionType.ApplicationCommand:
      return run(async () => {
        const place = await located;
        const missing = isDirect(place)
          ? []
          : missingPermissions(interaction.app_permissions, Boolean(place.thread));
        const refuse = async (text: string): Promise<undefined> => {
          await responder.reply({ key: interaction.id, text });
        };
        if (missing.length > 0) return refuse(askForPermissions(missing));
        return readCommand(session, place, interaction).catch((error: unknown) =>
          refuse(classify(error).message),
        );
      });
  }
}

async function readCommand(
  session: Session,
  place: Place,
  { data }: APIApplicationCommandInteraction,
): Promise<CommandParts> {
  const shortcut = session.options.shortcuts.find(({ name }) => name === data.name);
  if (data.type === Kind.Message && shortcut) {
    const title = data.resolved.messages[data.target_id]?.content || shortcut.threadTitle();
    const thread = await openThread(session, place, data.target_id, title);
    return { place: { ...place, thread }, text: shortcut.command, uploads: [] };
  }
  const { options = [], resolved = {} } = data.type === Kind.ChatInput ? data : {};
  const typed = options.find((option) => option.type === Option.String)?.value ?? "";
  const users = Object.values(resolved.users ?? {}).map((user) => ({
    ...user,
    member: resolved.members?.[user.id],
  }));
  return {
    place,
    text: readText(session, place, typed, users),
    ...mentionedIn(users),
    uploads: Object.values(resolved.attachments ?? {}).map((file) => uploadOf(file, session.options.apiUrl)),
  };
}

/** A choice shows only its text, since after any edit the client sends what it showed in place of the value. */
async function complete(
  core: Core,
  place: Place,
  author: Person,
  { data, locale }: APIApplicationCommandAutocompleteInteraction,
): Promise<{ name: string; value: string }[]> {
  const typed = data.options.find((option) => option.type === Option.String)?.value ?? "";
  const suggestions = await Promise.race([
    core.suggest(place, author, typed, locale),
    sleep(SUGGEST_MS, [], { ref: false }),
  ]);
  return suggestions
    .filter(({ text }) => text.length > 0 && text.length <= 100)
    .slice(0, 25)
    .map(({ text }) => ({ name: text, value: text }));
}
