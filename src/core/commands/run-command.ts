import { sameName } from "../../base/names.ts";
import { Problem } from "../../base/problem.ts";
import { fileReader } from "../room/file-reader.ts";
import { hear } from "../room/intake.ts";
import type { Words } from "../room/posts.ts";
import { carryOutAll, logEntries } from "./carry-out.ts";
import { echo } from "./echo.ts";
import { argumentOf, type ParsedCommand } from "./grammar.ts";
import { t } from "./lines.ts";
import { actOn } from "./reading/act.ts";
import { needsReading } from "./reading/exact.ts";
import { isTopic, type Meaning, meaningOf } from "./reading/meaning.ts";
import { read } from "./reading/read.ts";
import { usageOf } from "./reading/scene.ts";
import { isRefusal } from "./request.ts";
import type { AnyVerb, Needs, Services, VerbRequest } from "./verb.ts";

/** A command, with its meaning if the host has read it already. */
export type GivenCommand = ParsedCommand & { meaning?: Meaning };

/** Does what a command says, and resolves to the answer for the one who gave it, if there is one. */
export async function runCommand(
  command: GivenCommand,
  request: VerbRequest,
  services: Services,
): Promise<Words | undefined> {
  const { access } = services;
  const { text, found } = command;
  const { place, author, message } = request;
  const unlimited = found?.verb.unlimited;
  const rate = unlimited && !message ? "allowed" : await access.countRequest(place, author);
  if (rate === "allowed") return obey(command, request, services);

  const warning: Words = { text: access.slowDown(author), problem: true, urgent: true };
  // Only its author has seen a slash command or a form, so the words are handed back.
  if (!message) return { ...warning, text: `${warning.text}\n${echo(author, text)}` };
  if (unlimited) {
    await obey(command, request, services).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
    });
  } else if (!found && request.room?.status === "open") {
    const entries = await hear(
      { ...request, text },
      "nobody",
      fileReader(services, request.room, request.room, false),
    );
    await logEntries(entries, request, services, false);
  }
  // The answer to a message is a post in the channel, so it is given once.
  return rate === "reached" ? warning : undefined;
}

async function obey(
  command: GivenCommand,
  request: VerbRequest,
  services: Services,
): Promise<Words | undefined> {
  if (!services.access.allowsPerson(request.place, request.author)) throw new Problem(t("refused.person"));
  if (request.channel.off && !command.found?.verb.names.includes("on")) throw new Problem(t("refused.off"));
  const lone = command.meaning ? undefined : loneVerb(command, request, services);
  if (lone) throw new Problem(t("needsMore", { usage: usageOf(lone), about: lone.about?.() ?? "" }));

  const meaning =
    command.meaning ??
    (needsReading(command, request, services) ? await meaningOfWords(command, request, services) : undefined);
  return meaning ? actOn(meaning, command, request, services) : carryOutAll([{ command }], request, services);
}

/** Nothing if the reading fails, or leaves the command as it was typed. */
export async function meaningOfWords(
  command: ParsedCommand,
  request: VerbRequest,
  services: Services,
  toHost = true,
): Promise<Meaning | undefined> {
  const { mayBeTopic } = command.found?.verb ?? {};
  const reading = await read({ text: command.text, toHost, mayBeTopic }, request, services);
  if (mayBeTopic)
    return reading?.commands.some(isTopic) ? { commands: [], offered: [], talk: "group" } : undefined;
  return reading && meaningOf(reading, command, request, services);
}

/** A verb's name with nothing after it, where it needs more or a room, is no topic for a new room. */
const loneVerb = (
  { text, found }: ParsedCommand,
  { room, uploads }: VerbRequest,
  { verbs }: Needs<"verbs">,
): AnyVerb | undefined =>
  found || room?.status === "open" || uploads.length > 0 || text.length > 40
    ? undefined
    : verbs.find(({ names: [name = ""], about }) => about && sameName(name, argumentOf(text)));
