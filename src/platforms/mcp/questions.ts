import { randomUUID } from "node:crypto";
import { ENGLISH } from "../../base/catalogue.ts";
import { inLanguage } from "../../base/language.ts";
import type { Person, Place } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import { estimateTokens, listOf } from "../../base/wording.ts";
import { type Catalog, distinct, type Party } from "../../cast/cast.ts";
import { asLabel } from "../../cast/label.ts";
import { partyCalled, personaCalled, unknownParty } from "../../core/commands/names.ts";
import { respondToTalk } from "../../core/commands/no-verb.ts";
import { inThread, requestOf } from "../../core/commands/request.ts";
import { defaultParty } from "../../core/commands/room-setup.ts";
import { runCommand } from "../../core/commands/run-command.ts";
import { type AnyVerb, type Opening, roomOf, type Services } from "../../core/commands/verb.ts";
import type { VerbRequest, VerbResponse } from "../../core/commands/verb.ts";
import { CHAT } from "../../core/format/format.ts";
import type { Attachment } from "../../core/log/entry.ts";
import { RESUME } from "../../core/log/signals.ts";
import type { Platform } from "../../core/room/platform.ts";
import { MOST_TALK_TOKENS } from "../../core/steps/step-context.ts";
import { readAttachment, readUploads } from "../../material/attachments.ts";
import { FileSpace } from "../../material/file-space.ts";
import type { Upload } from "../../material/upload.ts";
import { MOST_COMMAND_BYTES } from "../terminal/terminal.ts";

// A caller's words come from a model, so they never meet the grammar: no verb, flag or name is read out of them.

/** As a bot, it has no link followed, and nothing that it says counts as a person's decision. */
export const CALLER: Person = { id: "agent", name: "Coding agent", bot: true };

export const REVIEW = "review";

export interface Question {
  text: string;
  uploads: Upload[];
  /** What is done with the text, in the place of a verb. */
  run: AnyVerb["run"];
}

/** The format in which a party meets a caller. Any other than a conversation could save, decide or start programs. */
export const formatFor = ({ format = CHAT }: Party, { formats }: Services): string =>
  Object.hasOwn(formats, format) && formats[format]?.isConversation ? format : CHAT;

function castCalled(name: string, catalog: Catalog): Pick<Opening, "party" | "cast"> {
  const party = partyCalled(catalog, name);
  const persona = party ? undefined : personaCalled(catalog, name);
  if (!party && !persona) throw unknownParty(catalog, asLabel(name));
  return persona ? { party: undefined, cast: [persona] } : { party };
}

export const opening =
  (name: string | undefined): Question["run"] =>
  (words, request, services) => {
    const { party, cast } = name ? castCalled(name, request.catalog) : { party: defaultParty(request) };
    const format = party ? formatFor(party, services) : CHAT;
    const note =
      party?.format && party.format !== format ? `It only talks here, with no ${party.format}.` : undefined;
    return { open: { words, literal: true, party, cast, format, note } };
  };

/** Opens a review, or has a review's room look at the code again. */
export const reviewing =
  (name: string | undefined): Question["run"] =>
  async (words, request, services) => {
    const { room, catalog } = request;
    if (room && room.setup.format !== REVIEW)
      throw new Problem("That room is not a review. Leave `room` out to open one.");
    if (room && name) throw new Problem("A room keeps its reviewers. Give `room` or `party`, and not both.");
    const verb = services.verbs.find(({ names }) => names.includes(REVIEW));
    if (!verb) throw new Problem("This build has no code review.");
    const response = await verb.run(words, request, services);
    return response.open
      ? { open: { ...response.open, ...(name && castCalled(name, catalog)), literal: true } }
      : goingOn(response);
  };

export const followingUp =
  (names: string[] = []): Question["run"] =>
  async (words, request, services) => {
    const { catalog } = request;
    const { cast } = roomOf(request).setup;
    const called = names.map((name) => {
      const persona = personaCalled(catalog, name, cast);
      if (persona) return persona;
      const here = listOf(cast.map((member) => member.name));
      throw new Problem(`No persona is called "${asLabel(name)}". This room has ${here}.`);
    });
    return goingOn(
      await respondToTalk(words, called.length > 0 ? distinct(called) : "everyone", request, services),
    );
  };

/** A room that was stopped or has ended runs to its end once more. */
const goingOn = ({ entries = [] }: VerbResponse): VerbResponse => ({
  entries: [{ type: "changed", setup: { unattended: true } }, RESUME.entry(CALLER), ...entries],
});

/** Logs a question in its thread, or throws a `Problem` with nothing logged or spent. */
export async function logQuestion(
  { text, uploads, run }: Question,
  place: Place,
  platform: Platform,
  services: Services,
): Promise<void> {
  if (Buffer.byteLength(text) > MOST_COMMAND_BYTES)
    throw new Problem("A question holds 200 kB of text. Put the rest in a file, and name it in `files`.");
  const verb: AnyVerb = {
    names: [],
    speaks: true,
    async run(words, request) {
      const response = await run(words, request, services);
      await refuseWhatCannotBeRead(
        words,
        response.open?.format ?? roomOf(request).setup.format,
        request,
        services,
      );
      return response;
    },
  };
  const command = { id: randomUUID(), place, author: CALLER, text, uploads, reply: async () => {} };
  await inLanguage(ENGLISH, () =>
    inThread(place, services, async (held) => {
      const request = await requestOf(command, { platform, room: await held.read(), held }, services);
      await runCommand({ text, found: { verb, rest: text, marked: true } }, request, services);
    }),
  );
}

async function refuseWhatCannotBeRead(
  words: string,
  format: string,
  { uploads, room }: VerbRequest,
  { formats }: Services,
): Promise<void> {
  // A review would fetch it, with the operator's token.
  if (formats[format]?.fetchesLink?.(words))
    throw new Problem(
      "A review here reads only this folder. Take out the link to the pull request, or check out its branch and call review_changes.",
    );
  // People get an answer without the file. A caller can mend its call for nothing.
  const { attachments, problems } = await readUploads(uploads, readAttachment, {
    space: new FileSpace(room),
  });
  if (problems.length > 0) throw new Problem(`Nothing was asked. ${problems.join(" ")}`);
  // A review reads its files in parts.
  if (format !== REVIEW) refuseWhatCannotFit(words, attachments);
}

function refuseWhatCannotFit(words: string, attachments: Attachment[]): void {
  const files = attachments.flatMap((file) =>
    file.kind === "text" ? { name: file.name, tokens: estimateTokens(file.text) } : [],
  );
  const total = files.reduce((sum, { tokens }) => sum + tokens, estimateTokens(words));
  if (total <= MOST_TALK_TOKENS) return;
  const figure = (tokens: number): string => tokens.toLocaleString("en");
  const sizes = listOf(files.map(({ name, tokens }) => `${asLabel(name, 200)} (${figure(tokens)})`));
  throw new Problem(
    `Nothing was asked. A prompt holds ${figure(MOST_TALK_TOKENS)} tokens of talk and files, and this question has about ${figure(total)}, with ${sizes}. Attach fewer files, or quote the parts that matter.`,
  );
}
