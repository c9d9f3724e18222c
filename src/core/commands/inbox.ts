import { channelPath, type Place } from "../../base/place.ts";
import { messageOf, Problem, UNFORESEEN } from "../../base/problem.ts";
import { FileSpace } from "../../material/file-space.ts";
import { HOST_NAME, type Room } from "../log/room.ts";
import { type HeldRoom, roomKey } from "../log/rooms.ts";
import { canWait, CatchUp, type ThreadEvent } from "../room/catch-up.ts";
import { channelSettings } from "../room/channel-settings.ts";
import { eventId } from "../room/intake.ts";
import type { Command, Inbox, Incoming, Message, Platform } from "../room/platform.ts";
import { postsOf, type Words } from "../room/posts.ts";
import { Recheck } from "../room/recheck.ts";
import { eventName, skippedEvent } from "../room/set-aside.ts";
import { intakeLock } from "../room/thread-keys.ts";
import { awaitOpenings, finishOpenings } from "./begin.ts";
import { takeMessage } from "./message.ts";
import { takeClosing, takeDeletion, takeEdit } from "./revisions.ts";
import { runCommand } from "./run-command.ts";
import { takeOwed } from "./run-once.ts";
import { suggest } from "./suggest.ts";
import type { Services, VerbRequest } from "./verb.ts";

/** The one way in: every platform's events come here, and are taken one at a time for each thread. */
export function createInbox(services: Services, platform: Platform, closing: AbortSignal): Inbox {
  const { store, rooms, suspects, access, telemetry } = services;
  const catchUp = new CatchUp(services, platform, take, closing);
  const recheck = new Recheck(services, platform, take, closing);

  const inThread = <T>(thread: Place, work: (held: HeldRoom) => Promise<T>): Promise<T> =>
    store.lock(intakeLock(thread), () => rooms.hold(roomKey(thread), work));

  async function receive(incoming: Incoming): Promise<void> {
    if (incoming.type === "connected") {
      services.catchUps.set(platform.name, catchUp);
      catchUp.keepTrying("owed", () => takeOwed(services, platform, take));
      recheck.start();
      return finishOpeningsAndRead();
    }
    if (incoming.type === "command") return answerCommand(incoming).catch(logFailure(incoming));
    await take(incoming).catch((error: unknown) => {
      logFailure(incoming)(error);
      catchUp.takeLater(incoming);
    });
  }

  function finishOpeningsAndRead(): void {
    catchUp.keepTrying("openings", () => finishOpenings(services, platform));
    catchUp.readOpenRooms();
  }

  const logFailure =
    ({ type, place }: ThreadEvent | Extract<Incoming, Command>) =>
    (error: unknown): void => {
      // The store closes under whatever is still being taken in when we stop.
      const cause =
        error instanceof Problem || closing.aborted ? { reason: messageOf(error) } : { err: error };
      telemetry.log.error({ ...cause, event: type, channel: channelPath(place) }, "event failed");
    };

  /** Rejects only with a failure that can wait: trying again would not mend another. */
  async function take(event: ThreadEvent): Promise<void> {
    if (!access.allowsPlace(event.place)) return;
    const unlessItCanWait = (error: unknown): void => {
      if (canWait(error)) throw error;
      logFailure(event)(error);
    };
    const thread = { ...event.place, thread: event.place.thread ?? ("id" in event ? event.id : undefined) };
    const name = eventName(event, thread);
    await suspects.watch(name, {
      run: () => takeEvent(event).catch(unlessItCanWait),
      setAside: () =>
        (event.type === "message"
          ? answerMessage(services, platform, event, skippedEvent(event))
          : services.postSender.say(platform, event.place, name, skippedEvent(event))
        ).catch(unlessItCanWait),
      closing,
    });
  }

  async function takeEvent(event: ThreadEvent): Promise<void> {
    if (event.type === "closed") return takeClosing(services, event.place, event.reason);
    // The message that a thread grew from is in the channel, and gives the thread its id.
    const thread = { ...event.place, thread: event.place.thread ?? event.id };
    const answer = await inThread(thread, async (held) => {
      const room = await roomAt(services, held, thread, event.place.thread !== undefined);
      if (event.type === "delete") return takeDeletion(services, thread, event.id, room);
      const request = await requestOf(services, platform, event, room, held);
      if (event.type === "edit" && !overtookItsMessage(event, room))
        return takeEdit(event, { ...request, message: event }, services);
      return takeMessage(event, { ...request, message: event }, services).catch((error: unknown) => {
        if (canWait(error) || !(error instanceof Problem)) throw error;
        return refusal(error);
      });
    });
    if (answer && event.type !== "delete") await answerMessage(services, platform, event, answer);
  }

  async function answerCommand(command: Command): Promise<void> {
    const { place } = command;
    const run = async (held: HeldRoom): Promise<Words | undefined> => {
      if (!access.allowsPlace(place))
        throw new Problem(
          "Partyline is not allowed here. The operator can add this place to PARTY_ALLOWED_WORKSPACES or PARTY_ALLOWED_CHANNELS.",
        );
      const room = place.thread ? await roomAt(services, held, place, true) : undefined;
      return runCommand(command.text, await requestOf(services, platform, command, room, held), services);
    };
    const answer = await (place.thread ? inThread(place, run) : rooms.hold(undefined, run)).catch(
      (error: unknown) => {
        // A command cannot wait as a message can, but an opener that it has posted must get its room.
        if (canWait(error) && !place.thread) finishOpeningsAndRead();
        if (error instanceof Problem) return refusal(error);
        telemetry.log.error({ err: error, channel: channelPath(place) }, "command failed");
        return refusal(new Problem(UNFORESEEN));
      },
    );
    for (const post of answer ? postsOf(platform, `answer/${command.id}`, answer) : [])
      await command.reply(post);
  }

  return {
    receive,
    suggest: async (place, author, typed) =>
      access.allowsPlace(place) && access.allowsPerson(place, author)
        ? suggest(typed, await services.library.catalog(services.viewOf(place, author)), services.verbs)
        : [],
  };
}

/** Answers go in a thread, to keep the channel quiet. */
async function answerMessage(
  { postSender }: Services,
  platform: Platform,
  message: Message,
  answer: Words,
): Promise<void> {
  const { place } = message;
  const thread =
    place.thread ?? (await platform.openThread(place, message.id, HOST_NAME).catch(() => undefined));
  await postSender.say(platform, { ...place, thread }, `answer/${message.id}`, answer, {
    after: message.id,
    person: answer.urgent ? undefined : message.author.id,
  });
}

/** A reply can come before the room of a new thread is logged, and must then wait for it. */
async function roomAt(
  services: Services,
  held: HeldRoom,
  thread: Place,
  mayBeOpening: boolean,
): Promise<Room | undefined> {
  const room = await held.read();
  if (room || !mayBeOpening) return room;
  await awaitOpenings(thread, services);
  return held.read();
}

async function requestOf(
  services: Services,
  platform: Platform,
  event: Message | Command,
  room: Room | undefined,
  held: HeldRoom,
): Promise<VerbRequest> {
  const { id, place, author, uploads } = event;
  const [catalog, channel] = await Promise.all([
    services.library.catalog(services.viewOf(place, author)),
    channelSettings(services.store, place),
  ]);
  return {
    id: eventId(id),
    place,
    platform,
    author,
    uploads,
    catalog,
    channel,
    room,
    space: new FileSpace(room, held.reserve),
  };
}

const refusal = ({ message }: Problem): Words => ({ text: message, problem: true });

/** Such an edit is taken as the message, which is then refused as a repeat when it comes. */
const overtookItsMessage = (edit: Message, room: Room | undefined): boolean =>
  room?.status === "open" && edit.at > room.opened.at && !room.messages.has(edit.id);
