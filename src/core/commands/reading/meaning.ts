import { sameName } from "../../../base/names.ts";
import { distinct } from "../../../cast/cast.ts";
import { isHeard } from "../../log/room.ts";
import { EVERYONE } from "../../room/addressing.ts";
import { type ParsedCommand, parseCommand } from "../grammar.ts";
import { personaCalled } from "../names.ts";
import type { Talk } from "../no-verb.ts";
import type { Needs, VerbRequest } from "../verb.ts";
import { END_WHEN_DONE } from "../verbs/steering.ts";
import { addressIn, invitationIn } from "./exact.ts";
import type { Reading } from "./read.ts";
import { ourRoom } from "./scene.ts";

/** A reading once code has checked it. */
export interface Meaning {
  /** Carried out at once, in order. */
  commands: ParsedCommand[];
  /** These wait for the person to press a button. */
  offered: string[];
  /** The offer is one choice, and talk is the other. */
  isUnsure?: boolean;
  /** Who answers the words themselves. */
  talk?: Talk;
  /** The host answers them. */
  isQuestion?: boolean;
}

const MOST_COMMANDS = 4;

export const isTopic = (line: string): boolean => /^\s*[:：]/.test(line);
export const isNote = ({ found }: ParsedCommand): boolean => found?.verb.whenRead === "notes";
export const isEnd = ({ found }: ParsedCommand): boolean => found?.verb.names.includes("end") === true;
export const setsPersonasToWork = ({ found }: ParsedCommand): boolean =>
  !found || Boolean(found.verb.speaks ?? found.verb.opens);

const runsAtOnce = ({ found }: ParsedCommand): boolean =>
  !found || (found.verb.whenRead === "shows" ? found.rest === "" : found.verb.whenRead !== undefined);

/** A link is fetched, so it must be one that a person gave. */
function hasOnlyPeoplesLinks(line: string, typed: string, request: VerbRequest): boolean {
  const talk = ourRoom(request)?.talk ?? [];
  return (line.match(/https?:\/\/[^\s<>]*[^\s<>.,)]/g) ?? []).every(
    (link) =>
      typed.includes(link) ||
      talk.some((each) => isHeard(each) && !each.author.bot && each.text.includes(link)),
  );
}

/** Where there is no room to bring a party or personas into, to ask for them is to open one with them. */
function commandIn(line: string, request: VerbRequest, { verbs }: Needs<"verbs">): ParsedCommand {
  const command = parseCommand(line, verbs, { ...request, bare: false, marked: true });
  const { found } = command;
  const invited = found && !ourRoom(request) ? found.verb.withoutRoom?.(found.rest, request) : undefined;
  return invited ? { text: invited } : command;
}

/** `typed` is what the exact grammar makes of the words. */
export function meaningOf(
  reading: Reading,
  typed: ParsedCommand,
  request: VerbRequest,
  services: Needs<"verbs" | "formats">,
): Meaning {
  const { catalog } = request;
  const cast = ourRoom(request)?.setup.cast;
  const { voices = [] } = reading;
  const named = voices.flatMap((name) => personaCalled(catalog, name.replace(/^@/, ""), cast) ?? []);
  named.push(...addressIn(typed.text, request).personas);
  let asksPersonas = false;

  const lines = reading.commands.map((line) => line.trim().replace(/^(?:@party|\/party)\b\s*/i, ""));
  const all = [...new Set(lines.filter(Boolean))].slice(0, MOST_COMMANDS).flatMap((line) => {
    if (!hasOnlyPeoplesLinks(line, typed.text, request)) return [];
    const command = commandIn(line, request, services);
    // A room opens on the words that were typed.
    if (command.found)
      return command.found.verb === typed.found?.verb && typed.found.verb.opens ? typed : command;
    const invitation = invitationIn(command.text, request, services);
    if (invitation?.solo) named.push(...invitation.personas, ...addressIn(command.text, request).personas);
    else if (invitation?.party || invitation?.personas.length) return command;
    asksPersonas ||= Boolean(invitation?.solo) || isTopic(line);
    return [];
  });

  const steering = all.filter((command) => !isNote(command));
  if (reading.unsure && steering.some((command) => setsPersonasToWork(command) || isEnd(command)))
    return { commands: [], offered: steering.map(({ text }) => text), isUnsure: true };

  const isForAll = voices.some((name) => sameName(name, EVERYONE));
  const audience = isForAll ? "everyone" : named.length > 0 ? distinct(named) : "group";
  const opens = steering.some(({ found }) => !found || found.verb.opens);
  const isCovered = steering.some((command) => setsPersonasToWork(command) || isEnd(command));
  const isTalk = asksPersonas || (reading.to === "personas" && (audience !== "group" || !isCovered));
  const talk = isTalk && !opens ? audience : undefined;

  const meant = reading.unsure ? steering : all;
  const now = meant.filter((command) => command === typed || runsAtOnce(command));
  // An end would cut off the work that the same message asks for.
  const endsLater = talk !== undefined || now.some(setsPersonasToWork);
  const endLater = (): ParsedCommand =>
    parseCommand(END_WHEN_DONE, services.verbs, { ...request, bare: false });
  return {
    commands: endsLater && now.some(isEnd) ? [...now.filter((command) => !isEnd(command)), endLater()] : now,
    offered: meant.filter((command) => !now.includes(command)).map(({ text }) => text),
    talk,
    isQuestion: !talk && meant.length === 0 && (reading.to ?? "host") === "host",
  };
}

export const asksForNothing = ({ commands, offered, talk, isQuestion }: Meaning): boolean =>
  commands.length + offered.length === 0 && !talk && !isQuestion;
