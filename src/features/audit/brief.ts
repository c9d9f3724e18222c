import { basename } from "node:path";
import { z } from "zod";
import { messageOf, Problem } from "../../base/problem.ts";
import { shorten } from "../../base/wording.ts";
import { isForPersonas } from "../../core/format/cues.ts";
import { type Derived, type Heard, type Logged, notice, type Sources } from "../../core/log/entry.ts";
import { isHeard, type Room, talkAfter } from "../../core/log/room.ts";
import { NEXT } from "../../core/log/signals.ts";
import { announce, type StepContext, type Outcome, type Step, stepFor } from "../../core/steps/step.ts";
import { withoutDiffLines } from "../../material/diff-in-message.ts";
import { type GitHub, nameOf } from "../../material/pull-request.ts";
import { isRestricted, mayDirect, repositoryFor } from "./access.ts";
import { isFatal } from "./incidents.ts";
import { t } from "./lines.ts";
import { briefPost } from "./posts.ts";
import { prompt } from "./prompts.ts";
import { repositoryFiles } from "./repository.ts";
import { materialBlocks, requestFilesOf } from "./request-files.ts";
import { auditorsOf, rulesOf, STEERING } from "./rules.ts";
import type { AuditSettings } from "./settings.ts";
import { type AuditPlan, PLAN, proposedPlan, requesterOf, START } from "./stored.ts";

const LONGEST_BRIEF = 20_000;

const briefSchema = z.object({
  target: z.string(),
  kind: z.enum(["feature", "diff", "spec"]),
  purpose: z.string(),
  scope: z.string(),
  verify: z.string(),
  context: z.string(),
});

export interface AuditParts {
  settings: AuditSettings;
  gitHub: GitHub;
}

/** The brief, written afresh for each correction, until someone says how the audit is to be steered. */
export function briefSteps(room: Room, parts: AuditParts): Step[] {
  const { options, unattended } = room.setup;
  const asked = talkAfter(room, room.since)
    .filter(isForPersonas)
    .filter((line) => !line.earlier && mayDirect(parts.settings, room, line));
  const last = asked.at(-1);
  if (!last) return [announce("audit/topic", notice(t("askForTopic")))];

  const proposed = proposedPlan(room, last.seq);
  const written = proposed.logged(room);
  const sources = written?.sources ?? sourcesOf(room, asked, parts.settings);
  const steering = STEERING.find((word) => word === options.steer) ?? (unattended ? "auto" : undefined);
  if (!written)
    return [
      stepFor(proposed, {
        who: t("theAudit"),
        run: (context) => writeBrief(room, asked, { ...parts, steering, sources }, context),
      }),
    ];

  const plan = proposed.read(room);
  if (!plan)
    return written.failure ? [] : [announce(`${proposed.key}/withdrawn`, notice(t("requestChanged")))];
  const chosen = steering ?? steeringChosen(room, last.seq);
  const run = (): Outcome<AuditPlan> => ({
    value: { ...plan, steering: chosen },
    sources: { ...sources, outlasts: "edits" },
  });
  return chosen ? [stepFor(PLAN, { run })] : [];
}

/** The lines that asked for it. Files that people sent before the audit was called are often the very thing that is meant. */
function sourcesOf(room: Room, asked: Logged<Heard>[], settings: AuditSettings): Sources {
  const last = asked.at(-1)?.seq ?? 0;
  const withFiles = room.talk
    .filter(isHeard)
    .filter((line) => line.attachments && line.seq <= last && mayDirect(settings, room, line));
  const only = [...new Set([...withFiles, ...asked].map(({ seq }) => seq))];
  return { first: Math.min(...only), last, only };
}

/** By a `start` after the entry `seq`, or by the requester's `next`. */
function steeringChosen(room: Room, seq: number): AuditPlan["steering"] {
  for (const signal of room.signals) {
    if (START.is(signal) && signal.seq > seq) return signal.value ?? "auto";
    if (NEXT.is(signal) && signal.by?.id === requesterOf(room)) return "auto";
  }
  return undefined;
}

async function writeBrief(
  room: Room,
  asked: Logged<Heard>[],
  given: AuditParts & Pick<AuditPlan, "steering"> & Derived,
  context: StepContext,
): Promise<Outcome<AuditPlan>> {
  const { settings, gitHub, steering, sources } = given;
  const { options, cast } = room.setup;
  const rules = rulesOf(options);
  const words = asked.map(({ text }) => text).join("\n");
  const unread = asked.flatMap((line) => line.unread ?? []);
  if (unread.length > 0 && room.setup.unattended) throw new Problem(unread.join(" "));

  // A repository that cannot be copied is found out here, before any seat is paid for.
  const repository = repositoryFor(settings, room.place, options);
  if (repository && (await repositoryFiles(repository.path, [settings.dataDir])).length === 0)
    unread.push(t("warning.noFiles", { repository: repository.name }));

  const plan: AuditPlan = {
    title: shorten(words || (asked[0]?.attachments?.[0]?.name ?? ""), 100),
    brief: [t("brief.request", { text: words.slice(0, LONGEST_BRIEF) })],
    repository: repository?.name,
    pulls: [],
    request: sources?.only ?? [],
    auditors: auditorsOf(cast, rules),
    rules,
    steering,
    warnings: unread,
  };
  for (const link of gitHub.linksIn(withoutDiffLines(words)))
    plan.pulls.push({ name: nameOf(link), ...(await gitHub.read(link, room.place, context.signal)) });
  for (const { path, unread: why } of plan.pulls.flatMap(({ files }) => files))
    if (why) plan.warnings.push(t("warning.unread", { file: path, reason: why }));

  const value = { ...plan, ...(ownBrief(room, asked) ?? (await hostsBrief(room, plan, settings, context))) };
  return { value, sources, entries: [briefPost(value, sources)] };
}

/** `--brief FILE` is taken word for word. */
function ownBrief(room: Room, asked: Heard[]): Pick<AuditPlan, "brief"> | undefined {
  const { brief } = room.setup.options;
  if (brief === undefined) return undefined;
  const file = asked
    .flatMap(({ attachments = [] }) => attachments)
    .findLast(({ name }) => name === basename(brief));
  if (file?.kind !== "text" || file.text.length > LONGEST_BRIEF)
    throw new Problem(t("badBrief", { most: LONGEST_BRIEF }));
  return { brief: file.text.split(/\r?\n/).filter((line) => line.trim()) };
}

async function hostsBrief(
  room: Room,
  plan: AuditPlan,
  settings: AuditSettings,
  context: StepContext,
): Promise<Partial<AuditPlan>> {
  try {
    const fields = await context.answer(briefSchema, {
      role: "record",
      task: prompt("brief", { repository: plan.repository ?? "" }),
      // The brief is passed on to outside agents, so it must hold nothing from those who may not direct them.
      upTo: isRestricted(settings, room) ? 0 : undefined,
      withoutAttachments: true,
      material: materialBlocks(requestFilesOf(room, plan)),
    });
    const brief = briefSchema.keyof().options.flatMap((field) =>
      fields[field].trim()
        ? t(`brief.${field}`, {
            text: field === "kind" ? t(`kind.${fields.kind}`) : shorten(fields[field], 600),
          })
        : [],
    );
    return { title: shorten(fields.target, 100) || plan.title, brief };
  } catch (error) {
    if (isFatal(error, context.signal)) throw error;
    return { warnings: [...plan.warnings, t("warning.noBrief", { reason: messageOf(error) })] };
  }
}
