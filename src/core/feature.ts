import type { Environment } from "../base/environment.ts";
import type { Check } from "../base/problem.ts";
import type { Catalog, Party } from "../cast/cast.ts";
import type { Job } from "../store/store.ts";
import type { AnyVerb, HelpGroup, OfferedParty, Services } from "./commands/verb.ts";
import type { StoredKind } from "./erasure/stored-kind.ts";
import type { Format } from "./format/format.ts";
import type { Room } from "./log/room.ts";
import type { Shortcut } from "./room/platform.ts";
import type { ShellHook } from "./shell-hook.ts";

/** What a feature's format and verbs are made from. */
export interface FeatureContext extends Omit<Services, "formats" | "verbs" | "readingSteps"> {
  environment: Environment;
  /** The first name of every verb. Call it once the features are loaded. */
  verbNames: () => string[];
  /** The parties and personas that a room's opener may call on. */
  catalogFor: (room: Room) => Promise<Catalog>;
}

/** Durable work on the keys of one kind, which `store.queue.wake` calls for. */
export interface FeatureJob {
  /** Resolves to the time at which it wants to run again, if it does. */
  run: (services: Services, job: Job) => Promise<number | undefined>;
  /** Once a key's work has crashed the process twice, this is run before the next try. Without it the work is dropped. */
  setAside?: (services: Services, key: string) => Promise<void>;
}

/** All that one folder of src/features adds to the product. Nothing outside it knows its name. */
export interface Feature {
  /** Also the name of its format, which rooms and party files store. */
  name: string;
  format?: (context: FeatureContext) => Format;
  verbs?: (context: FeatureContext) => AnyVerb[];
  /** What its verbs stand under in help. Without it they join those that open a room. */
  help?: HelpGroup;
  /** On Slack it must be in manifest.yml too. */
  shortcut?: Shortcut;
  /** A party that no file defines, which a schedule can name by the feature's name. */
  party?: (catalog: Catalog) => Party;
  /** The `PARTY_` variables that it alone reads. */
  settings?: string[];
  kinds?: StoredKind[];
  /** What it keeps for a channel, as an item in the warning before a channel is deleted. */
  keeps?: () => string;
  /** By the kind of key that each takes. */
  jobs?: Record<string, FeatureJob>;
  /** Runs in every process that opens the store to work on rooms. */
  watch?: (context: FeatureContext) => void;
  /** Runs when the bot starts, before its platforms connect. */
  start?: (services: Services, environment: Environment, platforms: string[]) => Promise<void>;
  shell?: ShellHook;
  /** Its lines in `partyline doctor`. */
  doctor?: (
    environment: Environment,
    catalog: () => Promise<Catalog>,
    offeredParty: OfferedParty,
  ) => Promise<Check[]>;
}
