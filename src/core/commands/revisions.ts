import { sha256 } from "../../base/digest.ts";
import { channelPath, type Place, threadPath } from "../../base/place.ts";
import { type ReadUploads, readUploads } from "../../material/attachments.ts";
import { lostNotices } from "../../record/steps.ts";
import { copyErased, erasuresOfCopies } from "../erasure/copies.ts";
import { erase, type ErasureParts } from "../erasure/erase.ts";
import type { ErasureRequest, Reworded } from "../erasure/request.ts";
import { sentName } from "../erasure/sources.ts";
import { type Notice, notice } from "../log/entry.ts";
import { type Room, unaskedEnding } from "../log/room.ts";
import { roomKey } from "../log/rooms.ts";
import { END } from "../log/signals.ts";
import { addressOf, isAside, topicBoxOf } from "../room/addressing.ts";
import { dropTranscript } from "../room/expiry.ts";
import { fileReader } from "../room/file-reader.ts";
import { eventId } from "../room/intake.ts";
import type { Message } from "../room/platform.ts";
import { intakeLock } from "../room/thread-keys.ts";
import type { Draft } from "./commitments/draft.ts";
import { followEdit, makesCommitment } from "./commitments/follow-edit.ts";
import { noteDrafts } from "./commitments/note.ts";
import { findVerb, type FoundVerb, type ParsedCommand } from "./grammar.ts";
import { invitationOf } from "./open.ts";
import { canRead, needsReading } from "./reading/exact.ts";
import { isRefusal, refusal, unlessRefused } from "./request.ts";
import { meaningOfWords } from "./run-command.ts";
import type { FollowedEdit, Needs, Services, VerbRequest } from "./verb.ts";

type ErasingNeeds = Needs<"postSender" | "platformAt"> & ErasureParts;

/** An edit changes what personas hear from now on and what was kept from the message. It starts no round. */
export async function takeEdit(edit: Message, request: VerbRequest, services: Services): Promise<undefined> {
  const { id: messageId, uploads } = edit;
  const place = { ...edit.place, thread: edit.place.thread ?? messageId };
  const posted = request.room?.messages.get(messageId)?.type;
  if (posted === "said" || posted === "notice") return;
  if (isAside(edit.text)) return eraseAndTell(services, { type: "delete", place, messageId });
  const address = addressOf(edit, request.catalog);
  const { text } = address;
  const found = findVerb(text, services.verbs, { ...request, bare: false });
  const reworded = await rewordedBy(found, request, services);
  const reread = async (): Promise<FoundVerb[] | undefined> => {
    const meaning =
      canRead(text, request, services) && (await meaningOfWords({ text }, request, services, false));
    return meaning ? meaning.commands.flatMap((command) => command.found ?? []) : undefined;
  };
  const noted = await followEdit({ message: { id: messageId, text }, found, reread }, request, services);
  const { commitments, told, added = [] } = noted ?? {};
  const followed = await followCommand({ text, found }, request, services);
  const files = uploads.map(({ name }) => name);
  const topic = topicBoxOf(edit, address)?.party ? undefined : topicIn({ text, found }, request, services);
  const { attachments: newFiles, problems } = await readNewFiles(edit, request, services);
  await eraseAndTell(
    services,
    {
      type: "edit",
      place,
      messageId,
      text,
      wholeText: edit.text,
      topic,
      files,
      newFiles,
      reworded,
      commitments,
      command: followed?.command ?? noted?.command,
    },
    told,
  );
  if (followed?.entries) await services.rooms.append(roomKey(place), followed.entries, { wake: true });
  if (problems.length > 0) {
    const id = `${request.id}/unread/${sha256(files.join())}`;
    await services.rooms.append(roomKey(place), [notice(problems.join("\n"))], { id, wake: true });
  }
  if (added.length > 0)
    await noteAdded(
      added,
      { ...request, ...(!(found && makesCommitment(found)) && { fromReading: true, ownWords: text }) },
      place,
      services,
    );
}

/** The command is read as it was when it was typed. */
async function followCommand(
  typed: ParsedCommand,
  request: VerbRequest,
  services: Services,
): Promise<FollowedEdit | undefined> {
  const { text, found } = typed;
  if (!found?.verb.follow || !request.room || request.author.bot) return undefined;
  const meaning = needsReading(typed, request, services)
    ? await meaningOfWords(typed, request, services)
    : undefined;
  const read = meaning?.commands.find((command) => command.found?.verb === found.verb)?.found;
  try {
    return read
      ? found.verb.follow(read.rest, { ...request, fromReading: true, ownWords: text })
      : found.verb.follow(found.rest, request);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { entries: [notice(refusal(error).text)] };
  }
}

/** What these words would be about, if they opened a room. */
function topicIn(
  { text, found }: ParsedCommand,
  request: VerbRequest,
  services: Needs<"formats">,
): string | undefined {
  const opening =
    found && (found.verb.opens ?? found.verb.speaks)
      ? { words: found.rest, format: request.room?.setup.format }
      : { words: text };
  try {
    return invitationOf(opening, request, services).topic || undefined;
  } catch (error) {
    return unlessRefused(error);
  }
}

/** What an edit pasted into a line of a room, such as a table with other cells. */
async function readNewFiles(
  edit: Message,
  { room, space }: VerbRequest,
  services: Services,
): Promise<ReadUploads> {
  const line = room?.messages.get(edit.id);
  if (!room || line?.type !== "heard") return { attachments: [], problems: [] };
  const held = line.attachments?.map(sentName) ?? [];
  const read = fileReader(services, room, room, services.access.allowsPerson(edit.place, edit.author));
  return readUploads(
    edit.uploads.filter(({ isInline, name }) => isInline && !held.includes(name)),
    (upload) => read(upload, { ...edit, message: edit }),
    { space, isPlain: read.isPlain },
  );
}

/** Notes what an edited message commits to that it did not before. */
async function noteAdded(
  drafts: Draft[],
  given: VerbRequest,
  thread: Place,
  services: Services,
): Promise<void> {
  const request = { ...given, id: `${given.id}/${sha256(given.message?.text ?? "")}` };
  const { entries, reply } = (await noteDrafts(drafts, request, services).catch(unlessRefused)) ?? {};
  if (entries) await services.rooms.append(roomKey(thread), entries, { wake: true });
  if (reply) await services.postSender.say(request.platform, thread, `noted/${request.id}`, reply);
}

async function rewordedBy(
  found: FoundVerb | undefined,
  request: VerbRequest,
  services: Services,
): Promise<Reworded | undefined> {
  try {
    const reworded = await found?.verb.reword?.(found.rest, request, services);
    return reworded?.kept.text ? reworded : undefined;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return undefined;
  }
}

/** A person's message or a post of ours, whoever deleted it. */
export async function takeDeletion(
  services: ErasingNeeds,
  place: Place,
  id: string,
  room?: Room,
): Promise<undefined> {
  await eraseAndTell(services, { type: "delete", place, messageId: id });
  // The deletion may have overtaken its message, which is now refused as a repeat.
  if (room && room.status !== "ended" && !room.messages.has(id))
    await services.rooms.append(room.key, [{ type: "erased" }], { id: eventId(id) });
}

export async function takeClosing(
  services: ErasingNeeds,
  place: Place,
  reason: "archived" | "deleted",
): Promise<void> {
  const { store, rooms } = services;
  const prefix = `room:${channelPath(place)}/`;
  const threads = place.thread
    ? [place.thread]
    : (await store.lists.names(prefix)).map((key) => key.slice(prefix.length));
  if (reason === "deleted" && !place.thread) await eraseCopies(services, { type: "thread", place });
  for (const thread of threads) {
    await store.lock(intakeLock({ ...place, thread }), async () => {
      const room = await rooms.read(roomKey({ ...place, thread }));
      if (reason === "deleted") {
        if (place.thread) await eraseAndTell(services, { type: "thread", place: room?.place ?? place });
        if (room) await dropTranscript(services, room).then(() => store.queue.wake(room.key));
      } else if (room?.status === "open") {
        // Nothing can be posted in an archived channel, while a post reopens an archived thread.
        const ending = place.thread ? unaskedEnding(room) : "silent";
        await rooms.append(room.key, [END.entry(undefined, ending)], { wake: true });
      }
    });
  }
  // Nobody could reach what a deleted channel or private thread held again, not even to erase it.
  if (reason === "deleted" && (!place.thread || place.privacy === "private-thread"))
    await store.transfer.erase(place.thread ? threadPath(place) : channelPath(place));
}

async function eraseCopies(services: ErasingNeeds, request: ErasureRequest): Promise<void> {
  for (const copy of await erasuresOfCopies(services.store, request)) {
    await eraseAndTell(services, copy);
    await copyErased(services.store, copy);
  }
}

/** When a decision or an action item goes, the host says so: in its room, or else in the channel. */
async function eraseAndTell(
  services: ErasingNeeds,
  request: ErasureRequest,
  changes: Notice[] = [],
): Promise<undefined> {
  const { rooms, postSender, platformAt } = services;
  const { place } = request;
  if (request.type !== "copy") await eraseCopies(services, request);
  const told = [...lostNotices(await erase(services, request)), ...changes];
  if (told.length === 0) return;
  if (request.type !== "thread" && (await rooms.read(roomKey(place))))
    await rooms.append(roomKey(place), told, { wake: true });
  else if (request.type !== "thread" || !place.privacy) {
    const where = request.type === "thread" ? { ...place, thread: undefined } : place;
    const name = `lost/${"messageId" in request ? request.messageId : place.thread}`;
    for (const words of told)
      await postSender.say(platformAt(place), where, `${name}/${sha256(words.text)}`, words);
  }
}
