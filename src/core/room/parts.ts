import type { Place, TraitsAt } from "../../base/place.ts";
import type { Telemetry } from "../../base/telemetry.ts";
import type { LinkSettings } from "../../material/links/settings.ts";
import type { Repository } from "../../material/operator-repositories.ts";
import type { Memory } from "../../memory/memory.ts";
import type { Models } from "../../models/call.ts";
import type { Ledger } from "../../models/ledger.ts";
import type { Records } from "../../record/records.ts";
import type { Store } from "../../store/store.ts";
import type { StoredKind } from "../erasure/stored-kind.ts";
import type { Format } from "../format/format.ts";
import type { Room } from "../log/room.ts";
import type { Rooms } from "../log/rooms.ts";
import type { Step } from "../steps/step.ts";
import type { CrashGuard } from "./crash-guard.ts";
import type { Platform } from "./platform.ts";
import type { PostSender } from "./post-sender.ts";

/** The long-lived parts, made once in src/app. Each function names the few that it uses. */
export interface Parts {
  store: Store;
  rooms: Rooms;
  models: Models;
  ledger: Ledger;
  memory: Memory;
  records: Records;
  /** Every kind of key in the store. */
  kinds: StoredKind[];
  postSender: PostSender;
  crashGuard: CrashGuard;
  /** For each platform that has connected, the means to take in what a thread has missed. */
  catchUps: Map<string, { readThread(place: Place): Promise<void> }>;
  telemetry: Telemetry;
  formats: Record<string, Format>;
  /** The steps in which the host reads a room's unread lines. They run commands, so they are made a layer above. */
  readingSteps: (room: Room) => Step[];
  /** How long a room may be idle, and how long an ended room's transcript is kept. */
  lifetimes: { idleMs: number; transcriptMs: number };
  links: LinkSettings;
  /** The channels shared with outsiders that may use what is the operator's. */
  sharedChannels: string[];
  /** The folders that the operator lets chat read. */
  repositories: Repository[];
  platformAt: (place: Pick<Place, "platform">) => Platform;
  traitsAt: TraitsAt;
}

export type Uses<Name extends keyof Parts> = Pick<Parts, Name>;
