import { randomUUID } from "node:crypto";
import { userInfo } from "node:os";
import { secrets } from "../base/common-settings.ts";
import type { Environment } from "../base/environment.ts";
import type { EXIT } from "../base/exit.ts";
import { Problem } from "../base/problem.ts";
import { createInbox } from "../core/commands/inbox.ts";
import type { Services } from "../core/commands/verb.ts";
import type { Document } from "../core/log/entry.ts";
import type { Room } from "../core/log/room.ts";
import { roomKey } from "../core/log/rooms.ts";
import { STOP } from "../core/log/signals.ts";
import { dropTranscript } from "../core/room/expiry.ts";
import { formatOf } from "../core/room/plan.ts";
import type { Platform } from "../core/room/platform.ts";
import { RoomRunner } from "../core/room/room-runner.ts";
import type { RunRequest, RunToSave } from "../core/shell-hook.ts";
import { FEATURES } from "../features/index.ts";
import type { Usage } from "../models/call.ts";
import type { Screen } from "../platforms/terminal/screen.ts";
import { createTerminal, MOST_COMMAND_BYTES, type Terminal } from "../platforms/terminal/terminal.ts";
import { prepareFolder, writeDocuments } from "./out-folder.ts";
import { createServices, describeProblem } from "./services.ts";
import { createTelemetry } from "./telemetry.ts";

export const SHELL_HOOKS = FEATURES.flatMap(({ shell }) => shell ?? []);

export interface RunObserver {
  /** Shows the posts as they come. */
  screen?: Screen;
  /** A fault in a party file, or why the command was refused. */
  onProblem: (line: string) => void;
  onRequest?: (body: unknown) => void;
  /** Is given the means to stop the room as it starts to run. What it returns is called when the room has ended. */
  whileRunning?: (stop: () => void) => () => void;
}

export interface RunResult {
  status: keyof typeof EXIT;
  turns: { speaker: string; text: string }[];
  notices: string[];
  /** The record's data. */
  record?: Record<string, unknown>;
  usage?: Usage;
  /** Those besides the record and the keepsake. */
  documents: Document[];
  /** The files written to `out`. */
  written: string[];
  /** Why steps failed, each cause once. */
  failures: string[];
  howToResume?: string;
}

/** Has the features read their flags, and makes the `out` folder. Throws a `Problem` before anything is spent. */
export async function prepareRun(given: RunRequest): Promise<RunRequest> {
  let request = given;
  for (const { prepare } of SHELL_HOOKS) request = await prepare(request);
  if (request.out) await prepareFolder(request.out);
  return request;
}

/** The services of a command that has one platform, and logs only errors. Close `store` when done. */
export const createShellServices = (
  environment: Environment,
  platform: Platform,
  { onProblem, onRequest }: Pick<RunObserver, "onProblem" | "onRequest">,
): Promise<Services> =>
  createServices(environment, {
    telemetry: createTelemetry({
      level: environment.text("PARTY_LOG_LEVEL") ?? "error",
      secrets: secrets(environment),
    }),
    platforms: [platform],
    onFileProblems(problems) {
      for (const problem of problems) if (problem.severity === "error") onProblem(describeProblem(problem));
    },
    onRequest,
  });

/** Runs one room to its end as the operator, with no questions. Resolves to nothing if the command is refused. */
export async function runRoom(
  environment: Environment,
  request: Omit<RunRequest, "words"> & { text: string },
  { screen, onProblem, onRequest, whileRunning }: RunObserver,
): Promise<RunResult | undefined> {
  const { out } = request;
  const { folder, thread } = request.resume ?? { folder: environment.folder, thread: randomUUID() };
  const terminal = createTerminal(folder, screen, thread);
  const services = await createShellServices(environment, terminal, { onProblem, onRequest });
  try {
    const refusals = await giveCommand(request, terminal, services);
    for (const refusal of refusals) onProblem(refusal);
    if (refusals.length > 0) return undefined;
    const { rooms } = services;
    const where = { rooms, out, address: { folder, thread } };
    const opened = await rooms.read(keyOf(terminal));
    // Saved before it runs too, so that a run which is killed can be resumed.
    if (opened) await save({ ...where, room: opened, documents: [] });
    const room = opened && (await workToEnd(terminal, services, whileRunning));
    const howToResume = room && (await save({ ...where, room, documents: documentsOf(terminal) }));
    const written = out ? await writeDocuments(out, documentsOf(terminal)) : [];
    const result = { ...(await resultOf(room, terminal, services)), written, howToResume };
    // The record and the memory stay. Only a room that can be resumed needs its transcript again.
    if (room && !howToResume && result.status !== "waiting") await dropTranscript(services, room);
    return result;
  } finally {
    await services.store.close();
  }
}

const keyOf = ({ channel, thread }: Terminal): string => roomKey({ ...channel, thread });
const documentsOf = ({ posts }: Terminal): Document[] => posts.flatMap(({ documents = [] }) => documents);

const save = async (run: RunToSave): Promise<string | undefined> =>
  (await Promise.all(SHELL_HOOKS.map((hook) => hook.save(run)))).find(Boolean);

/** Resolves to the reasons for which the command was refused. */
async function giveCommand(
  { text: typed, uploads, resume }: Parameters<typeof runRoom>[1],
  terminal: Terminal,
  services: Services,
): Promise<string[]> {
  if (Buffer.byteLength(typed) > MOST_COMMAND_BYTES)
    return ["A command holds 200 kB of text. Send the rest with --file."];
  let text: string;
  try {
    text = resume ? resume.commandFor(typed, await services.rooms.read(keyOf(terminal))) : typed;
  } catch (error) {
    if (error instanceof Problem) return [error.message];
    throw error;
  }
  const { user } = await services.library.catalog({ personal: true });
  const refusals: string[] = [];
  await createInbox(services, terminal, AbortSignal.abort()).receive({
    type: "command",
    id: randomUUID(),
    place: { ...terminal.channel, thread: resume?.thread },
    author: { id: "local", name: user.name ?? userInfo().username },
    text,
    uploads,
    async reply(post) {
      if (post.problem) refusals.push(post.text);
      else await terminal.post(terminal.channel, post);
    },
  });
  return refusals;
}

/** Works this run's room and no other. */
async function workToEnd(
  terminal: Terminal,
  services: Services,
  whileRunning: RunObserver["whileRunning"],
): Promise<Room | undefined> {
  const { rooms, store } = services;
  const key = keyOf(terminal);
  const onEnd = whileRunning?.(() => void rooms.append(key, [STOP.entry(undefined)], { wake: true }));
  await (await RoomRunner.start(services)).run(key);
  await store.queue.drain(1_000);
  onEnd?.();
  return rooms.read(key);
}

async function resultOf(
  room: Room | undefined,
  terminal: Terminal,
  services: Services,
): Promise<Omit<RunResult, "written">> {
  const { posts } = terminal;
  const record = room && (await services.records.get(room.place, room.opened.at));
  return {
    status: room ? statusOf(room, services) : "done",
    turns: posts.flatMap(({ speaker, text }) => (speaker ? { speaker: speaker.name, text } : [])),
    notices: posts.flatMap(({ speaker, text }) => (speaker || !text ? [] : text)),
    record: record?.data,
    usage: room && (await services.ledger.room(room.place, room.opened.at)),
    documents: documentsOf(terminal).filter(
      ({ text }) => text !== record?.markdown && text !== record?.keepsake,
    ),
    failures: [...new Set(room?.failures.flatMap(({ failure }) => failure ?? []))],
  };
}

function statusOf(room: Room, services: Services): RunResult["status"] {
  const isCutShort = room.status !== "ended" || room.failures.some(({ capped }) => capped);
  return formatOf(services, room).runStatus?.(room) ?? (isCutShort ? "failed" : "done");
}
