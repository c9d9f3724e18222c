import type { Place } from "../../base/place.ts";
import { unlessAborted } from "../../base/unless-aborted.ts";
import { estimateTokens } from "../../base/wording.ts";
import { repositoryTools } from "../../material/repository-tools.ts";
import {
  type Account,
  type Block,
  type Call,
  type Caller,
  PROMPT_BYTE_LIMIT,
  PROMPT_TOKEN_LIMIT,
  ModelError,
  type Models,
} from "../../models/call.ts";
import { type Attachment, type NewEntry, notice } from "../log/entry.ts";
import { isHeard, type Room } from "../log/room.ts";
import { t } from "./lines.ts";
import { material } from "./material.ts";
import { prompt } from "./prompts.ts";
import type { StepContext, Request } from "./step.ts";
import { type Placed, transcriptOf } from "./transcript.ts";

export interface StepContextParts {
  models: Models;
  /** Who pays, beside the room and its channel. */
  account?: Pick<Account, "payers" | "forRecord">;
  signal: AbortSignal;
  leavesNoRecord?: boolean;
  /** The room as it is now. */
  room: () => Promise<Room>;
  repository: StepContext["repository"];
  brief(place: Place, ids: number[]): Promise<string>;
  /** Entries with an id are logged once, however many steps offer them. */
  append(entries: NewEntry[], id?: string): Promise<void>;
  draft: StepContext["draft"];
  onWait?: Caller["onWait"];
  /** Told before each call that speaks for personas. */
  onVoices?: (speakers: string[], model: string) => void;
}

/** Space kept for the rules, the briefing and memory. */
const RESERVED_TOKENS = 4_000;
/** The most that any prompt holds of a room's talk and files. */
export const MOST_TALK_TOKENS = PROMPT_TOKEN_LIMIT - RESERVED_TOKENS;

const dayOf = new Intl.DateTimeFormat("en-GB", { dateStyle: "full", timeZone: "UTC" });

export function createStepContext(parts: StepContextParts, startRoom: Room): StepContext {
  const { models, signal } = parts;
  const { model: chosen, castModels } = startRoom.setup;
  function modelOf({ role, model }: Pick<Request, "role" | "model">): string | undefined {
    // The operator may have taken a vendor out since the room opened.
    if (model && castModels?.includes(model) && !models.castModels.includes(model)) return undefined;
    return model ?? (role === "voice" ? chosen : undefined);
  }
  const promptLimit: StepContext["promptLimit"] = (request) =>
    models.promptLimit({ role: request.role, model: modelOf(request) });

  /** Makes the call, and again without any attachment that the model will not take, or talk that it cannot hold. */
  async function call<T>(request: Request, send: (call: Call, caller: Caller) => Promise<T>): Promise<T> {
    const repository = request.readsRepository ? await parts.repository() : undefined;
    if (repository) {
      const task = `${request.task}\n${prompt("repository", { name: repository.name })}`;
      const tools = repositoryTools(repository.tree(), signal);
      return call({ ...request, task, tools, readsRepository: false }, send);
    }
    const room = await parts.room();
    const {
      task,
      upTo: _upTo,
      material: _material,
      withoutAttachments: _without,
      withoutBriefing: _withoutBriefing,
      readsRepository: _reads,
      speakers,
      signal: own,
      ...rest
    } = request;
    const caller = {
      ...parts.account,
      place: room.place,
      opened: room.opened.at,
      onWait: parts.onWait,
      signal: own ? AbortSignal.any([signal, own]) : signal,
    };
    const model = modelOf(request);
    const limit = promptLimit(request);
    if (speakers) parts.onVoices?.(speakers, models.modelFor(request.role, model));
    try {
      const sizes = await fileSizes(models, room, { ...request, model }, caller.signal);
      const shared = [...(await talkBlocks(parts, room, request, sizes, limit)), ...(request.material ?? [])];
      return await send({ ...rest, model, prompt: { rules: prompt("rules"), shared, task } }, caller);
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      const hasLessRoom = error.kind === "too-large" && request.upTo !== 0 && promptLimit(request) < limit;
      if (!hasLessRoom && !(await leaveOut(parts, room, error))) throw error;
      return call(request, send);
    }
  }

  return {
    signal,
    offline: models.offline,
    leavesNoRecord: parts.leavesNoRecord,
    room: parts.room,
    repository: parts.repository,
    write: (request) => call(request, (made, caller) => models.write(made, caller)),
    answer: (schema, request) => call(request, (made, caller) => models.answer(schema, made, caller)),
    modelFor: (request) => models.modelFor(request.role, modelOf(request)),
    promptLimit,
    append: (...entries) => parts.append(entries),
    draft: parts.draft,
  };
}

/** The tokens of each image and PDF that this request could hold. */
async function fileSizes(
  models: Models,
  room: Room,
  request: Request,
  signal: AbortSignal,
): Promise<Map<Attachment, number>> {
  const { upTo = room.seq, withoutAttachments } = request;
  const sizes = new Map<Attachment, number>();
  for (const line of withoutAttachments ? [] : room.talk) {
    if (!isHeard(line) || line.seq > upTo) continue;
    for (const file of line.attachments ?? []) {
      if (file.kind !== "text" && !room.leftOut.has(`${line.seq}/${file.name}`))
        sizes.set(file, await unlessAborted(models.sizeOf(file, request), signal));
    }
  }
  return sizes;
}

async function talkBlocks(
  parts: StepContextParts,
  room: Room,
  request: Request,
  sizes: Map<Attachment, number>,
  promptLimit: number,
): Promise<Block[]> {
  const upTo = request.upTo ?? room.seq;
  const briefing = [
    prompt("date", { date: dayOf.format(room.opened.at) }),
    ...(request.withoutBriefing ? [] : room.setup.briefing),
  ].join("\n");
  const known = [{ seq: 0, text: material("briefing", briefing) }];
  for (const { seq, ids } of room.recalled.filter((recalled) => recalled.seq <= upTo)) {
    const brief = await parts.brief(room.place, ids);
    if (brief) known.push({ seq, text: material("memory", brief) });
  }

  const less = (tokens: number, texts: string[]): number =>
    texts.reduce((left, text) => left - estimateTokens(text), tokens);
  const inContext = less(promptLimit, [prompt("rules"), ...known.map(({ text }) => text)]);
  const own = (request.material ?? []).map((block) => (block.kind === "text" ? block.text : ""));
  const { blocks, tooLarge, skipped } = transcriptOf(room, {
    upTo,
    sizes,
    attachments: !request.withoutAttachments,
    tokens: less(Math.min(MOST_TALK_TOKENS, inContext), [request.task, ...own]),
    // Better that the server refuses than that a persona answers a question that it never heard.
    keepsQuestion: promptLimit < PROMPT_TOKEN_LIMIT,
  });

  const limit = { tokens: Math.min(PROMPT_TOKEN_LIMIT, promptLimit), megabytes: PROMPT_BYTE_LIMIT / 1e6 };
  // One post for a message's files, since each post uses up the channel's pace.
  for (const seq of new Set(tooLarge.map((file) => file.seq))) {
    const names = tooLarge.flatMap((file) => (file.seq === seq ? file.name : []));
    const text = t("file.tooLarge", { names, count: names.length, ...limit });
    await parts.append(
      [notice(text)],
      `too-large:${seq}/${names.length === 1 ? names.join() : names.length}`,
    );
  }
  if (skipped > 0) {
    const tooLong = t("threadTooLong", { count: skipped, ...limit });
    const text = parts.leavesNoRecord ? tooLong : `${tooLong} ${t("stillInRecord")}`;
    await parts.append([notice(text)], `too-long:${room.opened.seq}`);
  }

  const placed = [
    ...blocks,
    ...known.map(({ seq, text }): Placed => ({ seq, block: { kind: "text", text } })),
  ];
  return placed.sort((a, b) => a.seq - b.seq).map(({ block }) => block);
}

/** Resolves to whether any of the blocks was one of the room's attachments. */
async function leaveOut(
  parts: StepContextParts,
  room: Room,
  { kind, message, blocks: refused }: ModelError,
): Promise<boolean> {
  const files = room.talk
    .filter(isHeard)
    .flatMap(({ seq, attachments = [] }) =>
      attachments.filter((file) => refused.includes(file)).map(({ name }) => ({ seq, name })),
    );
  for (const { seq, name } of files) {
    const text =
      kind === "uncounted" ? t("file.uncounted", { name, cause: message }) : t("file.refused", { name });
    await parts.append([{ type: "left-out", of: seq, name }, notice(text)], `refused:${seq}/${name}`);
  }
  return files.length > 0;
}
