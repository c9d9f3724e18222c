import { fileReader } from "../../room/file-reader.ts";
import { hear } from "../../room/intake.ts";
import type { Words } from "../../room/posts.ts";
import { carryOutAll, joined } from "../carry-out.ts";
import { type ParsedCommand, parseCommand } from "../grammar.ts";
import type { Services, VerbRequest } from "../verb.ts";
import { answerQuestion } from "./answer.ts";
import { asksForNothing, isNote, type Meaning } from "./meaning.ts";
import { offer } from "./offers.ts";
import { ordersOf } from "./orders.ts";
import { ourRoom } from "./scene.ts";

/** Does what words meant that are not yet in any log, and resolves to the host's answer. */
export async function actOn(
  meaning: Meaning,
  typed: ParsedCommand,
  request: VerbRequest,
  services: Services,
): Promise<Words | undefined> {
  const { text } = typed;
  const { commands, offered, talk } = meaning;
  if (meaning.isQuestion) return answerQuestion(text, request, services);
  // A slash command must be answered, where a message can simply stand.
  if (asksForNothing(meaning) && !request.message) {
    const help = parseCommand("help", services.verbs, { ...request, bare: false });
    return carryOutAll([{ command: help }], request, services);
  }

  const room = ourRoom(request);
  const buildsOnIt = commands.some(
    (command) => isNote(command) || (command.found?.verb.speaks && !command.found.verb.opens),
  );
  if (room && request.message && buildsOnIt && !talk) {
    const entries = await hear({ ...request, text }, "nobody", fileReader(services, room, room));
    await services.rooms.append(room.key, entries, { id: `${request.id}/heard` });
  }

  const orders = ordersOf(commands, typed);
  // The talk comes first, so that what follows finds its room and its line.
  const answer = await carryOutAll(
    talk ? [{ command: { text }, talk }, ...orders] : orders,
    request,
    services,
  );
  return joined([answer, offered.length > 0 ? await offer(meaning, text, request, services) : undefined]);
}
