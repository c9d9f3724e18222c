import type { Environment } from "../base/environment.ts";
import { inLanguage } from "../base/language.ts";
import { chatFormat } from "../chat/chat.ts";
import { HELP_GROUPS, inGroup } from "../core/commands/help.ts";
import { languageAt } from "../core/commands/language.ts";
import { chooseOffer } from "../core/commands/reading/offers.ts";
import { readingSteps } from "../core/commands/reading/steps.ts";
import type { OfferedParty, Services } from "../core/commands/verb.ts";
import { castVerbs } from "../core/commands/verbs/cast.ts";
import { deleteVerbs } from "../core/commands/verbs/delete.ts";
import { exportVerb } from "../core/commands/verbs/export.ts";
import { importVerb } from "../core/commands/verbs/import.ts";
import { infoVerbs } from "../core/commands/verbs/info.ts";
import { keep } from "../core/commands/verbs/keep.ts";
import { memoryVerbs } from "../core/commands/verbs/memory.ts";
import { settingsVerbs } from "../core/commands/verbs/settings.ts";
import { continuingVerbs, steeringVerbs } from "../core/commands/verbs/steering.ts";
import { timeZoneVerbs } from "../core/commands/verbs/time-zone.ts";
import { tryAgain } from "../core/commands/verbs/try-again.ts";
import { placeInKey } from "../core/erasure/stored-kind.ts";
import type { Feature, FeatureContext, FeatureJob } from "../core/feature.ts";
import { CHAT } from "../core/format/format.ts";
import { workRoom } from "../core/room/worker.ts";
import type { Worker } from "../store/store.ts";

export const partiesOfferedBy =
  (features: Feature[]): OfferedParty =>
  (catalog, name) =>
    features.find((feature) => feature.name === name)?.party?.(catalog);

/** Adds the features' formats and verbs to the core's. */
export function withFeatures(
  features: Feature[],
  parts: Omit<Services, "formats" | "verbs" | "readingSteps">,
  environment: Environment,
): Services {
  const context: FeatureContext = {
    ...parts,
    environment,
    verbNames: () => services.verbs.flatMap(({ names }) => names.slice(0, 1)),
    catalogFor: (room) => parts.library.catalog(parts.viewOf(room.place, room.opened.by)),
  };
  for (const feature of features) feature.watch?.(context);
  const added = features.flatMap(({ name, format }) => (format ? [[name, format(context)] as const] : []));
  const formats = { [CHAT]: chatFormat, ...Object.fromEntries(added) };
  const services: Services = {
    ...parts,
    formats,
    readingSteps: (room) => readingSteps(room, services),
    verbs: [
      ...infoVerbs,
      ...inGroup(HELP_GROUPS.room, [...castVerbs, ...continuingVerbs(formats), ...steeringVerbs]),
      ...inGroup(HELP_GROUPS.memory, memoryVerbs),
      ...features.flatMap((feature) => inGroup(feature.help, feature.verbs?.(context) ?? [])),
      ...inGroup(HELP_GROUPS.parties, [keep, importVerb, exportVerb, ...deleteVerbs]),
      ...inGroup(HELP_GROUPS.channel, [...timeZoneVerbs, ...settingsVerbs]),
      chooseOffer,
      tryAgain,
    ],
  };
  return services;
}

/** The queue's workers, by the kind of key that each takes. */
export function createWorkers(features: Feature[], services: Services): Record<string, Worker> {
  const workerFor =
    ({ run, setAside }: FeatureJob): Worker =>
    async (job) =>
      inLanguage(await languageAt(placeInKey(job.key), services), () =>
        services.crashGuard.watch(job.key, {
          run: () => run(services, job),
          setAside: setAside && (() => setAside(services, job.key)),
          runsAfterSetAside: setAside !== undefined,
          closing: job.closing,
        }),
      );
  const jobs = features.flatMap((feature) => Object.entries(feature.jobs ?? {}));
  return {
    room: (job) => workRoom(services, job),
    ...Object.fromEntries(jobs.map(([kind, job]) => [kind, workerFor(job)])),
  };
}
