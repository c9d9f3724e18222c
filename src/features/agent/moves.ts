import { paragraphs } from "../../base/wording.ts";
import type { Catalog, Persona } from "../../cast/cast.ts";
import { isResearcher } from "../../chat/voices.ts";
import { notice, type Said } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { said, speak, type Speech } from "../../core/steps/speak.ts";
import { type Outcome, type Step, type StepContext, stepFor } from "../../core/steps/step.ts";
import { ModelError } from "../../models/call.ts";
import { withoutPass } from "../../models/replies/pass.ts";
import { citesSources } from "../../models/web-search.ts";
import { hasSpoken, instructionFor, mayStart } from "./instruction.ts";
import { t } from "./lines.ts";
import { findItem, finishButton, activityOf, menuButton, menuButtons, menuOf, menuText } from "./menu.ts";
import { type Method, methodOf } from "./method.ts";
import { documentOf, readDocument, readTalk, type Reply } from "./reply.ts";
import { type AgentTurn, isWritten, moveResult, NEWEST_TURN, type FollowUp, type Work } from "./turn.ts";

export interface AgentParts {
  /** How long a room may be idle before it ends. */
  idleMs: number;
  /** Holds the skills that the room's opener may run. */
  catalogFor: (room: Room) => Promise<Catalog>;
  /** The operator allows searching the web. */
  webSearch: boolean;
}

interface MoveContext {
  context: StepContext;
  room: Room;
  agent: Persona;
  turn: AgentTurn;
  method?: Method;
}

/** Some 2,500 words in any language, and the thinking before them. */
const DOCUMENT_TOKENS = 16_000;

export const moveStep = (parts: AgentParts, room: Room, agent: Persona, turn: AgentTurn): Step =>
  stepFor(moveResult(turn), {
    who: agent.name,
    run: (context) => makeMove(parts, { context, room, agent, turn }),
  });

/** The agent's part in a turn: at most one call. */
export async function makeMove(parts: AgentParts, move: MoveContext): Promise<Outcome<FollowUp>> {
  const { room, agent, turn } = move;
  const { work, otherwise } = turn;
  if (turn.move === "greet") return { entries: await greet(move) };
  if (!work) return talk(move);

  const method = await methodOf(work, await parts.catalogFor(room));
  if (!method) {
    const text = t("notInstalled", { name: work.skill ?? work.title });
    return { value: { drop: true }, entries: [notice(text)] };
  }
  const { value, entries = [] } =
    turn.move === "write" ? await write({ ...move, method }, work, parts) : await talk({ ...move, method });
  if (value?.unasked && otherwise) return { value, entries: [NEWEST_TURN.entry(otherwise)] };
  const { command } = method;
  const limits =
    command && work.since === turn.upTo ? [notice(t("noShell", { name: agent.name, command }))] : [];
  return { value, entries: [...limits, ...entries] };
}

/** A card's own greeting needs no call, unless there are steps to follow or a language to put it in. */
async function greet(move: MoveContext): Promise<Said[]> {
  const { room, agent } = move;
  const { greeting = "", prepend = [], append = [] } = agent.agent ?? {};
  const isFirst = !hasSpoken(room, agent);
  const asWritten =
    isFirst &&
    greeting !== "" &&
    prepend.length + append.length === 0 &&
    !room.setup.language &&
    !room.setup.hostLanguage;
  const menu = menuText(agent);
  const needsCall = !asWritten && (isFirst || !menu);
  const written = asWritten ? greeting : "";
  const words = needsCall ? (await call(move, readTalk)).words : written;
  const text = [words, menu].filter(Boolean).join("\n\n") || t("hello", { name: agent.name });
  return [said(agent, text, { buttons: menuButtons(agent) })];
}

async function talk(move: MoveContext): Promise<Outcome<FollowUp>> {
  const { room, agent, turn, method } = move;
  const { work } = turn;
  const reply = await call(move, readTalk, {
    research: method?.isResearch ?? isResearcher(agent),
    readsRepository: true,
  });
  if (reply.unasked && turn.otherwise) return { value: { unasked: true } };
  const item = reply.start && mayStart(turn) ? findItem([agent], reply.start)?.item : undefined;
  const isUnderWay = work !== undefined && !isWritten(room, work);
  if (item && !(isUnderWay && item.code === work.code)) return { value: { start: activityOf(item) } };

  const menu = reply.menu && !isUnderWay && menuText(agent);
  if (menu) return { entries: [said(agent, paragraphs(reply.words, menu), { buttons: menuButtons(agent) })] };

  const isReady = work !== undefined && reply.write === true;
  const buttons = isUnderWay && !isReady ? [finishButton()] : undefined;
  const silence = isReady ? [] : [notice(t("nothingToAdd", { name: agent.name }), { buttons })];
  return {
    value: { write: isReady },
    entries: reply.words ? [said(agent, reply.words, { buttons })] : silence,
  };
}

async function write(move: MoveContext, work: Work, { webSearch }: AgentParts): Promise<Outcome<FollowUp>> {
  const { agent, method, turn } = move;
  const research = method?.isResearch;
  const { words, document, unasked } = await call(move, readDocument, {
    research,
    readsRepository: true,
    maxTokens: DOCUMENT_TOKENS,
  });
  if (unasked && turn.otherwise) return { value: { unasked } };
  if (!document || !withoutPass(document)) throw new ModelError("malformed", t("emptyDocument"));

  const file = documentOf(document, work.title);
  const buttons = menuOf(agent).length > 0 ? [menuButton()] : undefined;
  const unchecked = t(webSearch ? "uncheckedNoCitation" : "uncheckedNoSearch");
  return {
    entries: [
      said(agent, words || `\`${file.name}\``, { documents: [file], buttons }),
      ...(research && !(webSearch && citesSources(document)) ? [notice(unchecked)] : []),
    ],
  };
}

/**
 * Takes the marks or the document out of the reply before `speak` reads it. So drafts and the label
 * check see only what is said aloud, and a document may hold a line such as `Sam: owner`.
 */
async function call(
  { context, room, agent, turn, method }: MoveContext,
  read: (text: string, finished: boolean) => Reply,
  options: Omit<Speech, "instruction"> = {},
): Promise<Reply> {
  const { before, after } = instructionFor(room, agent, turn, method);
  let reply: Reply = { words: "" };
  const filtered: StepContext = {
    ...context,
    async write(request) {
      // The first line names the speaker, and the card follows it.
      const task = before ? request.task.replace("\n", () => `\n${before}\n`) : request.task;
      const onText = (text: string): void => request.onText?.(read(text, false).words);
      reply = read(await context.write({ ...request, task, onText }), true);
      return reply.words;
    },
  };
  // Guests spoke after the turn was planned, and must be heard.
  const upTo = turn.guests.length > 0 ? room.seq : turn.upTo;
  const [spoken] = await speak(filtered, room, agent, { ...options, upTo, instruction: after });
  return { ...reply, words: spoken?.text ?? "" };
}
