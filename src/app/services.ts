import { storeSettings } from "../base/common-settings.ts";
import type { Environment } from "../base/environment.ts";
import type { TraitsAt } from "../base/place.ts";
import type { Telemetry } from "../base/telemetry.ts";
import type { FileProblem } from "../cast/cast.ts";
import { Library } from "../cast/library.ts";
import type { Services } from "../core/commands/verb.ts";
import { Access } from "../core/room/access.ts";
import { CrashGuard } from "../core/room/crash-guard.ts";
import type { Platform } from "../core/room/platform.ts";
import { PostSender } from "../core/room/post-sender.ts";
import { FEATURES } from "../features/index.ts";
import { linkSettings } from "../material/links/settings.ts";
import { operatorRepositories } from "../material/operator-repositories.ts";
import { createModels } from "../models/create-models.ts";
import { Ledger } from "../models/ledger.ts";
import { openStore } from "../store/open.ts";
import { partiesOfferedBy, withFeatures } from "./features.ts";
import { readModelSettings } from "./model-settings.ts";
import { accessRules, lifetimes, partyPaths } from "./settings.ts";
import { erasureParts } from "./stored-kinds.ts";

interface Options {
  telemetry: Telemetry;
  /** Read when a room is worked, so it may be filled after this call. */
  platforms: Platform[];
  onFileProblems(problems: FileProblem[]): void;
  onRequest?: (body: unknown) => void;
}

/** The one place where the parts are wired together. Close `store` when done. */
export async function createServices(environment: Environment, options: Options): Promise<Services> {
  const { telemetry, platforms, onRequest } = options;
  const modelSettings = readModelSettings(environment);
  const personalFiles = environment.flag("PARTY_PERSONAL_FILES");
  const sharedChannels = environment.list("PARTY_SHARED_CHANNELS");
  const traitsAt: TraitsAt = (place) => platforms.find(({ name }) => name === place.platform) ?? {};
  const store = await openStore({ ...storeSettings(environment), telemetry });
  try {
    const library = await Library.open({
      paths: partyPaths(environment),
      store,
      watch: true,
      onReload: (problems) => options.onFileProblems(problems),
    });
    options.onFileProblems((await library.catalog({ personal: true })).problems);
    const stored = erasureParts(store);
    const parts: Omit<Services, "formats" | "verbs" | "readingSteps"> = {
      ...stored,
      telemetry,
      library,
      offeredParty: partiesOfferedBy(FEATURES),
      models: await createModels(modelSettings, { store, telemetry, traitsAt, onRequest }),
      ledger: new Ledger(store, modelSettings.caps, traitsAt),
      postSender: new PostSender(store, telemetry),
      crashGuard: new CrashGuard(store.values, telemetry.log),
      catchUps: new Map(),
      access: new Access(accessRules(environment), store, traitsAt),
      lifetimes: lifetimes(environment),
      sharedChannels,
      links: linkSettings(environment),
      repositories: operatorRepositories(environment),
      viewOf: (place, person) => ({
        place,
        person,
        personal: personalFiles || traitsAt(place).operatorOnly === true,
        operatorFiles: !place.shared || sharedChannels.includes(place.channel),
      }),
      traitsAt,
      platformAt(place) {
        const platform = platforms.find(({ name }) => name === place.platform);
        if (!platform) throw new Error(`The platform ${place.platform} is not running`);
        return platform;
      },
    };
    return withFeatures(FEATURES, parts, environment);
  } catch (error) {
    await store.close();
    throw error;
  }
}

export const describeProblem = ({ file, line, message }: FileProblem): string =>
  `${file}${line ? `:${line}` : ""}: ${message}`;
