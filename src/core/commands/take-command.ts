import { channelPath } from "../../base/place.ts";
import { Problem, unforeseen } from "../../base/problem.ts";
import type { HeldRoom } from "../log/rooms.ts";
import type { Command, Platform } from "../room/platform.ts";
import { postsOf, type Words } from "../room/posts.ts";
import { canWait } from "../room/retry-queue.ts";
import { parseCommand, readsNoOldTalk } from "./grammar.ts";
import { t } from "./lines.ts";
import { inThread, refusal, requestOf, roomAt, withWholeTalk } from "./request.ts";
import { runCommand } from "./run-command.ts";
import type { Services } from "./verb.ts";

/** Runs a slash command, a button or a form, and tells whoever gave it the answer or what went wrong. */
export async function answerCommand(
  command: Command,
  platform: Platform,
  services: Services,
  finishOpeningsLater: () => void,
): Promise<void> {
  const { access, rooms, telemetry, verbs } = services;
  const { place } = command;
  const run = async (held: HeldRoom): Promise<Words | undefined> => {
    if (!access.allowsPlace(place)) throw new Problem(t("refused.place"));
    const room = place.thread ? await roomAt(place, held, services) : undefined;
    const request = await requestOf(command, { platform, room, held }, services);
    const parsed = parseCommand(command.text, verbs, { ...request, bare: false });
    return runCommand(parsed, await withWholeTalk(request, held, () => readsNoOldTalk(parsed)), services);
  };
  const answer = await (place.thread ? inThread(place, services, run) : rooms.hold(undefined, run)).catch(
    (error: unknown) => {
      // A command is not tried again as a message is, but an opener that it has posted must get its room.
      if (canWait(error) && !place.thread) finishOpeningsLater();
      if (error instanceof Problem) return refusal(error);
      telemetry.log.error({ err: error, channel: channelPath(place) }, "command failed");
      return refusal(new Problem(unforeseen()));
    },
  );
  for (const post of answer ? postsOf(platform, `answer/${command.id}`, withFormBack(answer, command)) : [])
    await command.reply(post);
}

/** A form closes when it is sent, so one that is refused would lose its text. */
const withFormBack = (answer: Words, { form }: Command): Words =>
  answer.problem && form && !answer.buttons
    ? { ...answer, buttons: [{ ...form, label: t("formAgain") }] }
    : answer;
