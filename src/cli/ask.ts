import { randomUUID } from "node:crypto";
import { userInfo } from "node:os";
import { createServices, describeProblem } from "../app/services.ts";
import { createTelemetry } from "../app/telemetry.ts";
import { secrets } from "../base/common-settings.ts";
import type { Environment } from "../base/environment.ts";
import { EXIT } from "../base/exit.ts";
import { printable } from "../base/invisible.ts";
import { messageOf } from "../base/problem.ts";
import { createInbox } from "../core/commands/inbox.ts";
import type { Services } from "../core/commands/verb.ts";
import type { Document } from "../core/log/entry.ts";
import type { Room } from "../core/log/room.ts";
import { roomKey } from "../core/log/rooms.ts";
import { formatOf } from "../core/room/plan.ts";
import { dropTranscript } from "../core/room/retirement.ts";
import { workRoom } from "../core/room/worker.ts";
import { type AskInput, resumingCommand, saveAudit, withAuditFlags } from "../features/audit/in-terminal.ts";
import { Screen } from "../platforms/terminal/screen.ts";
import { createTerminal, type Terminal } from "../platforms/terminal/terminal.ts";
import { commandText, fileUpload, pipedUpload } from "./ask-input.ts";
import { prepareFolder, printableJson, writeDocuments } from "./ask-output.ts";

export interface AskOptions {
  file?: string[];
  out?: string;
  json?: boolean;
  showPrompts?: boolean;
}

/** A topic is in every prompt, so it must fit one. */
const MOST_COMMAND_BYTES = 200_000;

const complain = (line: string): void => console.error(printable(line));
const keyOf = ({ channel, thread }: Terminal): string => roomKey({ ...channel, thread });
const documentsOf = ({ posts }: Terminal): Document[] => posts.flatMap(({ document }) => document ?? []);

/** Runs one room to its end, with no questions, and resolves to the exit status. */
export async function ask(environment: Environment, words: string[], options: AskOptions): Promise<number> {
  let input: AskInput;
  try {
    const files = await Promise.all((options.file ?? []).map((path) => fileUpload(path)));
    const uploads = [...files, (await pipedUpload()) ?? []].flat();
    input = await withAuditFlags({ words, uploads, out: options.out });
    if (input.out) await prepareFolder(input.out);
  } catch (error) {
    complain(messageOf(error));
    return EXIT.wrongUse;
  }

  const resume = input.resume ?? { folder: environment.folder, thread: randomUUID() };
  const screen = options.json ? undefined : new Screen(process.stdout);
  const terminal = createTerminal(resume.folder, screen, resume.thread);
  const services = await createServices(environment, {
    telemetry: createTelemetry({
      level: environment.text("PARTY_LOG_LEVEL") ?? "error",
      secrets: secrets(environment),
    }),
    platforms: [terminal],
    onFileProblems: (problems) =>
      problems
        .filter(({ severity }) => severity === "error")
        .map(describeProblem)
        .forEach(complain),
    onRequest: options.showPrompts ? (body) => complain(JSON.stringify(body)) : undefined,
  });
  try {
    if (!(await give(input, terminal, services))) return EXIT.wrongUse;
    const { rooms } = services;
    const where = { out: input.out, resume };
    // Saved before it runs too, so that an audit which is killed can be resumed.
    const opened = await rooms.read(keyOf(terminal));
    if (opened) await saveAudit(opened, rooms, where);
    const room = opened && (await runToEnd(terminal, services));
    const resumable = room && (await saveAudit(room, rooms, where, documentsOf(terminal)));
    const status = await report(room, terminal, services, { ...options, out: input.out });
    if (resumable) complain(`To go on: partyline ask --resume "${resumable}" "your steer"`);
    // The record and the memory stay. Only a room that can be resumed needs its transcript again.
    else if (room && status !== EXIT.waiting) await dropTranscript(services, room);
    return status;
  } finally {
    await services.store.close();
  }
}

/** Resolves to whether the command was obeyed. */
async function give(
  { words, uploads, resume }: AskInput,
  terminal: Terminal,
  services: Services,
): Promise<boolean> {
  const typed = commandText(words);
  if (Buffer.byteLength(typed) > MOST_COMMAND_BYTES) {
    complain("A command holds 200 kB of text. Send the rest with --file.");
    return false;
  }
  const text = resume ? resumingCommand(typed, await services.rooms.read(keyOf(terminal))) : typed;
  if (text === undefined) {
    complain("That audit is over, or was run with another PARTY_DATA_DIR. Start a new one.");
    return false;
  }
  const { user } = await services.library.catalog({ personal: true });
  let obeyed = true;
  await createInbox(services, terminal, AbortSignal.abort()).receive({
    type: "command",
    id: randomUUID(),
    place: { ...terminal.channel, thread: resume?.thread },
    author: { id: "local", name: user.name ?? userInfo().username },
    text,
    uploads,
    async reply(post) {
      obeyed &&= !post.problem;
      if (post.problem) complain(post.text);
      else await terminal.post(terminal.channel, post);
    },
  });
  return obeyed;
}

/** Works this run's room and no other. Ctrl-C is `stop`. */
async function runToEnd(terminal: Terminal, services: Services): Promise<Room | undefined> {
  const { rooms, store } = services;
  const key = keyOf(terminal);
  const stop = (): void => void rooms.append(key, [{ type: "signal", name: "stop" }], { wake: true });
  process.once("SIGINT", stop).once("SIGTERM", stop);
  await new Promise<void>((resolve, reject) => {
    const keeping = { ...services, lifetimes: { ...services.lifetimes, transcriptMs: Infinity } };
    store.queue
      .start(
        {
          room: (job) =>
            workRoom(keeping, job)
              .then(() => resolve(), reject)
              .then(() => undefined),
        },
        (due) => due === key,
      )
      .catch(reject);
  });
  await store.queue.drain(1_000);
  process.off("SIGINT", stop).off("SIGTERM", stop);
  return rooms.read(key);
}

async function report(
  room: Room | undefined,
  terminal: Terminal,
  services: Services,
  options: AskOptions,
): Promise<number> {
  const documents = documentsOf(terminal);
  if (options.out) for (const path of await writeDocuments(options.out, documents)) complain(`Wrote ${path}`);
  const record = room && (await services.records.get(room.place, room.opened.at));
  const own = documents.filter(({ text }) => text !== record?.markdown && text !== record?.keepsake);
  // With nowhere to save it, a document that is the point of the run is printed.
  if (!options.out && !options.json)
    for (const { name, text } of own) if (!name.endsWith(".html")) console.log(printable(text));
  if (options.json) {
    const turns = terminal.posts.flatMap(({ speaker, text }) =>
      speaker ? { speaker: speaker.name, text } : [],
    );
    const notices = terminal.posts.flatMap(({ speaker, text }) => (speaker || !text ? [] : text));
    const usage = room && (await services.ledger.room(room.place, room.opened.at));
    console.log(
      printableJson({ turns, record: record?.data ?? {}, usage: usage ?? {}, notices, documents: own }),
    );
    for (const failure of new Set(room?.failures.flatMap(({ failure }) => failure ?? []))) complain(failure);
  }
  if (!room) return EXIT.done;
  const standing = formatOf(services, room).standing?.(room);
  if (standing) return EXIT[standing];
  const cutShort = room.status !== "ended" || room.failures.some(({ capped }) => capped);
  return cutShort ? EXIT.failed : EXIT.done;
}
