import { basename } from "node:path";
import { z } from "zod";
import { Problem } from "../../base/problem.ts";
import { shorten } from "../../base/wording.ts";
import { isForPersonas } from "../../core/format/cues.ts";
import { type Derived, type Heard, type Logged, notice } from "../../core/log/entry.ts";
import { isHeard, type Room, talkAfter, valueOf } from "../../core/log/room.ts";
import { announce, type StepContext, type Outcome, type Step } from "../../core/steps/step.ts";
import { withoutDiffLines } from "../../material/diff-in-message.ts";
import { type GitHub, nameOf, type PullRequest } from "../../material/pull-request.ts";
import { repositoryFiles } from "../../material/repository.ts";
import { isFatal } from "./incidents.ts";
import { materialBlocks, papersOf } from "./papers.ts";
import { type AuditSettings, isTerminal, repositoryFor } from "./permits.ts";
import { briefPost } from "./posts.ts";
import { prompt } from "./prompts.ts";
import { type Auditor, auditorsOf, type Rules, rulesOf, STEERING } from "./rules.ts";

export const START = "audit/start";
const LONGEST_BRIEF = 20_000;

/** All that is fixed once an audit has started. */
export interface Charter {
  title: string;
  /** The brief, a line for each field. */
  brief: string[];
  repository?: string;
  pulls: (PullRequest & { name: string })[];
  /** The entries that hold the request and its files. */
  request: number[];
  auditors: Auditor[];
  rules: Rules;
  steering?: (typeof STEERING)[number];
  warnings: string[];
}

const briefSchema = z.object({
  target: z.string(),
  kind: z.enum(["feature", "diff", "spec"]),
  purpose: z.string(),
  scope: z.string(),
  verify: z.string(),
  context: z.string(),
});

interface Parts {
  settings: AuditSettings;
  gitHub: GitHub;
}

/** The brief, written afresh for each correction, until someone says how the audit is to be steered. */
export function briefSteps(room: Room, parts: Parts): Step[] {
  const { options, unattended } = room.setup;
  const asked = talkAfter(room, room.since)
    .filter(isForPersonas)
    .filter((line) => !line.earlier && mayDirect(room, line, parts));
  const last = asked.at(-1);
  if (!last)
    return [
      announce(
        "audit/topic",
        notice("What shall we audit? Name a feature, or send a spec, a diff or a pull request link."),
      ),
    ];

  const key = `audit/brief/${last.seq}`;
  const sources = { first: room.opened.seq, last: last.seq };
  const steering = STEERING.find((word) => word === options.steer) ?? (unattended ? "auto" : undefined);
  const written = room.results.get(key);
  if (!written)
    return [
      {
        key,
        who: "The audit",
        run: (context) => writeBrief(room, asked, { ...parts, steering, sources }, context),
      },
    ];

  const charter = valueOf<Charter>(room, key);
  if (!charter)
    return written.failure
      ? []
      : [
          announce(
            `${key}/withdrawn`,
            notice("The request has changed. Write what to audit, and I will write the brief again."),
          ),
        ];
  const go = room.signals.find(
    ({ name, seq, by }) => (name === "start" && seq > last.seq) || (name === "next" && by?.id === options.by),
  );
  const chosen = steering ?? (go && (go.value ?? "auto"));
  return chosen ? [{ key: START, run: () => ({ value: { ...charter, steering: chosen }, sources }) }] : [];
}

/** Outside agents are not sandboxed, so they take direction only from the people who may start them. */
export function mayDirect(room: Room, { author }: Heard, { settings }: Pick<Parts, "settings">): boolean {
  return !isGuarded(room) || settings.people.includes(author.id);
}

/** What the host and the personas write is passed on to those agents, so they do not read the thread either. */
export const isGuarded = (room: Room): boolean =>
  Boolean(room.setup.options.outside) && !isTerminal(room.place);

async function writeBrief(
  room: Room,
  asked: Logged<Heard>[],
  given: Parts & Pick<Charter, "steering"> & Derived,
  context: StepContext,
): Promise<Outcome> {
  const { settings, gitHub, steering, sources } = given;
  const { options, cast } = room.setup;
  const rules = rulesOf(options);
  const words = asked.map(({ text }) => text).join("\n");
  const unread = asked.flatMap((line) => line.unread ?? []);
  if (unread.length > 0 && room.setup.unattended) throw new Problem(unread.join(" "));

  // A repository that cannot be copied is found out here, before any seat is paid for.
  const repository = repositoryFor(settings, room.place, options);
  if (repository && (await repositoryFiles(repository.path, [settings.dataDir])).length === 0)
    unread.push(`${repository.name} has no files that git does not ignore.`);

  // Files that people sent before the audit was called are often the very thing that is meant.
  const withFiles = room.talk
    .filter(isHeard)
    .filter((line) => line.attachments && line.seq <= (sources?.last ?? 0) && mayDirect(room, line, given));
  const charter: Charter = {
    title: shorten(words || (asked[0]?.attachments?.[0]?.name ?? ""), 100),
    brief: [`Request: ${words.slice(0, LONGEST_BRIEF)}`],
    repository: repository?.name,
    pulls: [],
    request: withFiles.map(({ seq }) => seq),
    auditors: auditorsOf(cast, rules),
    rules,
    steering,
    warnings: unread,
  };
  for (const link of gitHub.linksIn(withoutDiffLines(words)))
    charter.pulls.push({ name: nameOf(link), ...(await gitHub.read(link, room.place, context.signal)) });
  for (const { path, unread: why } of charter.pulls.flatMap(({ files }) => files))
    if (why) charter.warnings.push(`${path} was not read: ${why}.`);
  charter.request = [...new Set([...charter.request, ...asked.map(({ seq }) => seq)])];

  const value = { ...charter, ...(ownBrief(room, asked) ?? (await hostsBrief(room, charter, context))) };
  return { value, sources, entries: [briefPost(value, sources)] };
}

/** `--brief FILE` is taken word for word. */
function ownBrief(room: Room, asked: Heard[]): Pick<Charter, "brief"> | undefined {
  const { brief } = room.setup.options;
  if (brief === undefined) return undefined;
  const file = asked
    .flatMap(({ attachments = [] }) => attachments)
    .findLast(({ name }) => name === basename(brief));
  if (file?.kind !== "text" || file.text.length > LONGEST_BRIEF)
    throw new Problem(
      "--brief takes a text file of up to 20,000 characters. Send longer material with --file.",
    );
  return { brief: file.text.split(/\r?\n/).filter((line) => line.trim()) };
}

async function hostsBrief(room: Room, charter: Charter, context: StepContext): Promise<Partial<Charter>> {
  try {
    const {
      target,
      kind,
      purpose,
      scope,
      verify,
      context: known,
    } = await context.answer(briefSchema, {
      role: "record",
      task: prompt("brief", { repository: charter.repository ?? "" }),
      upTo: isGuarded(room) ? 0 : undefined,
      withoutAttachments: true,
      material: materialBlocks(papersOf(room, charter)),
    });
    const fields = {
      Target: target,
      Kind: kind,
      Purpose: purpose,
      Scope: scope,
      "How to verify": verify,
      "Known context": known,
    };
    const brief = Object.entries(fields).flatMap(([name, text]) =>
      text.trim() ? `${name}: ${shorten(text, 600)}` : [],
    );
    return { title: shorten(target, 100) || charter.title, brief };
  } catch (error) {
    if (isFatal(error, context.signal)) throw error;
    return {
      warnings: [
        ...charter.warnings,
        `The host could not write a brief, so the request stands as one. ${(error as Error).message}`,
      ],
    };
  }
}
