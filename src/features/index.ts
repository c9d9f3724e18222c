import type { Catalog } from "../cast/cast.ts";
import type { Services, Verb } from "../core/commands/verb.ts";
import { actionVerbs } from "./retro/action-verbs.ts";
import { auditVerbs } from "./audit/verbs.ts";
import { castingVerbs } from "../core/commands/verbs/casting.ts";
import { focusVerbs } from "./focus/verbs.ts";
import { lookingVerbs } from "../core/commands/verbs/looking.ts";
import { makingVerbs } from "./create/verbs.ts";
import { meetingVerbs } from "./meeting/verbs.ts";
import { rememberingVerbs } from "../core/commands/verbs/remembering.ts";
import { retroVerbs } from "./retro/verbs.ts";
import { scheduleVerbs } from "./schedule/verbs.ts";
import { settingsVerbs } from "../core/commands/verbs/settings.ts";
import { sharingVerbs } from "../core/commands/verbs/sharing.ts";
import { skillVerbs } from "./agent/verbs.ts";
import { steeringVerbs } from "../core/commands/verbs/steering.ts";
import { agentFormat } from "./agent/agent.ts";
import { auditFormat } from "./audit/audit.ts";
import { chatFormat } from "../chat/chat.ts";
import { makingFormat } from "./create/create.ts";
import { focusFormat } from "./focus/focus.ts";
import type { Format } from "../core/format/format.ts";
import { meetingFormat } from "./meeting/meeting.ts";
import { retroFormat } from "./retro/retro.ts";
import { reviewFormat } from "./review/review.ts";
import type { Room } from "../core/log/room.ts";
import { GitHub } from "../material/pull-request.ts";
import { workRoom } from "../core/room/worker.ts";
import { workReminders } from "./actions/reminders.ts";
import { setScheduleAside, workSchedule } from "./schedule/worker.ts";
import type { Job, Worker } from "../store/store.ts";
import { auditSettings } from "./audit/settings.ts";
import type { Environment } from "../base/environment.ts";
import { gitHubSettings } from "../material/github-settings.ts";

// All that Partyline can do, one line each.

export function createFormats(
  environment: Environment,
  parts: Omit<Services, "formats" | "verbs">,
): Record<string, Format> {
  const gitHub = new GitHub(gitHubSettings(environment));
  const catalogFor = (room: Room): Promise<Catalog> =>
    parts.library.catalog(parts.viewOf(room.place, room.opened.by));
  return {
    chat: chatFormat,
    review: reviewFormat({ gitHub, folder: environment.folder }),
    meeting: meetingFormat({ catalogFor }),
    retro: retroFormat({ memory: parts.memory, catalogFor, idleMs: parts.lifetimes.idleMs }),
    audit: auditFormat({ settings: auditSettings(environment), gitHub }),
    focus: focusFormat,
    agent: agentFormat({
      catalogFor,
      webSearch: environment.flag("PARTY_WEB_SEARCH"),
      idleMs: parts.lifetimes.idleMs,
    }),
    create: makingFormat({ library: parts.library, catalogFor }),
  };
}

export const createVerbs = (environment: Environment): Verb[] => [
  ...lookingVerbs,
  ...castingVerbs,
  ...steeringVerbs,
  ...rememberingVerbs,
  ...retroVerbs,
  ...actionVerbs,
  ...scheduleVerbs,
  ...meetingVerbs,
  ...auditVerbs(auditSettings(environment)),
  ...focusVerbs,
  ...skillVerbs,
  ...makingVerbs,
  ...sharingVerbs,
  ...settingsVerbs,
];

/** A job that is given `setAside` runs again after it; any other is dropped. */
const watched = (
  { suspects }: Services,
  { key, closing }: Job,
  run: () => ReturnType<Worker>,
  setAside?: () => Promise<void>,
): ReturnType<Worker> => suspects.watch(key, { run, setAside, goesOn: setAside !== undefined, closing });

/** The queue's workers, by the kind of key that each takes. */
export const createWorkers = (services: Services): Record<string, Worker> => ({
  room: (job) => workRoom(services, job),
  schedule: (job) =>
    watched(
      services,
      job,
      () => workSchedule(services, job),
      () => setScheduleAside(services, job.key),
    ),
  reminders: (job) => watched(services, job, () => workReminders(services, job)),
});
