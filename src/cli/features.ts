import type { Catalog } from "../cast/cast.ts";
import type { Services, Verb } from "../commands/verb.ts";
import { actionVerbs } from "../commands/verbs/actions.ts";
import { auditVerbs } from "../commands/verbs/audit.ts";
import { castingVerbs } from "../commands/verbs/casting.ts";
import { focusVerbs } from "../commands/verbs/focus.ts";
import { lookingVerbs } from "../commands/verbs/looking.ts";
import { makingVerbs } from "../commands/verbs/making.ts";
import { meetingVerbs } from "../commands/verbs/meeting.ts";
import { rememberingVerbs } from "../commands/verbs/remembering.ts";
import { retroVerbs } from "../commands/verbs/retro.ts";
import { scheduleVerbs } from "../commands/verbs/schedules.ts";
import { settingsVerbs } from "../commands/verbs/settings.ts";
import { sharingVerbs } from "../commands/verbs/sharing.ts";
import { skillVerbs } from "../commands/verbs/skill.ts";
import { steeringVerbs } from "../commands/verbs/steering.ts";
import { agentFormat } from "../formats/agent/agent.ts";
import { auditFormat } from "../formats/audit/audit.ts";
import { chatFormat } from "../formats/chat/chat.ts";
import { makingFormat } from "../formats/create/create.ts";
import { focusFormat } from "../formats/focus/focus.ts";
import type { Format } from "../formats/format.ts";
import { meetingFormat } from "../formats/meeting/meeting.ts";
import { retroFormat } from "../formats/retro/retro.ts";
import { reviewFormat } from "../formats/review/review.ts";
import type { Room } from "../log/room.ts";
import { GitHub } from "../material/pull-request.ts";
import { workRoom } from "../room/worker.ts";
import { workReminders } from "../schedule/reminders.ts";
import { setScheduleAside, workSchedule } from "../schedule/worker.ts";
import type { Job, Worker } from "../store/store.ts";
import { auditSettings } from "./audit-settings.ts";
import type { Environment } from "./environment.ts";
import { gitHubSettings } from "./github-settings.ts";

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
