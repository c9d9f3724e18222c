import { ENGLISH } from "../../base/catalogue.ts";
import { inLanguage, nearestLanguage } from "../../base/language.ts";
import { channelPath } from "../../base/place.ts";
import { messageOf, Problem } from "../../base/problem.ts";
import { CatchUp, type ThreadEvent } from "../room/catch-up.ts";
import type { Command, Inbox, Incoming, Platform } from "../room/platform.ts";
import { Recheck } from "../room/recheck.ts";
import { canWait } from "../room/retry-queue.ts";
import { eventName, skippedEvent } from "../room/set-aside.ts";
import { languageAt } from "./language.ts";
import { finishOpenings } from "./new-thread.ts";
import { retryUnhandled } from "./run-once.ts";
import { suggest } from "./suggest.ts";
import { answerCommand } from "./take-command.ts";
import { answerMessage, takeEvent, threadOf } from "./take-event.ts";
import type { Services } from "./verb.ts";

/** Every event of one platform comes here. What cannot be taken now is handed to `CatchUp`. */
export function createInbox(services: Services, platform: Platform, closing: AbortSignal): Inbox {
  const { crashGuard, access, telemetry } = services;
  const rereading = { parts: services, platform, take, closing };
  const [catchUp, recheck] = [new CatchUp(rereading), new Recheck(rereading)];

  async function receive(incoming: Incoming): Promise<void> {
    if (incoming.type === "connected") {
      services.catchUps.set(platform.name, catchUp);
      catchUp.keepTrying("unhandled", () => retryUnhandled(services, platform, take));
      recheck.start();
      return finishOpeningsAndRead();
    }
    if (incoming.type === "command")
      return inLanguage(nearestLanguage(incoming.locale), () =>
        answerCommand(incoming, platform, services, finishOpeningsAndRead),
      ).catch(logFailure(incoming));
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

  /** Rejects only with a failure that a later try may not meet. Any other is logged. */
  async function take(event: ThreadEvent): Promise<void> {
    if (!access.allowsPlace(event.place)) return;
    const unlessItCanWait = (error: unknown): void => {
      if (canWait(error)) throw error;
      logFailure(event)(error);
    };
    const name = eventName(event, threadOf(event));
    await crashGuard.watch(name, {
      run: () => inLanguage(ENGLISH, () => takeEvent(event, platform, services)).catch(unlessItCanWait),
      async setAside() {
        const words = inLanguage(await languageAt(event.place, services), () => skippedEvent(event));
        await (
          event.type === "message"
            ? answerMessage(event, words, platform, services)
            : services.postSender.say(platform, event.place, name, words)
        ).catch(unlessItCanWait);
      },
      closing,
    });
  }

  return {
    receive,
    async suggest(place, author, typed, locale) {
      if (!access.allowsPlace(place) || !access.allowsPerson(place, author)) return [];
      const catalog = await services.library.catalog(services.viewOf(place, author));
      return inLanguage(await languageAt(place, services, { locale }), () =>
        suggest(typed, catalog, services.verbs),
      );
    },
  };
}
