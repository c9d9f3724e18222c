import type { Upload } from "../material/upload.ts";
import type { Document } from "./log/entry.ts";
import type { Room } from "./log/room.ts";
import type { Rooms } from "./log/rooms.ts";

/** Finds a room that was run from a shell: the folder that it ran in, and its thread. */
export interface RoomAddress {
  folder: string;
  thread: string;
}

/** One room to run to its end, as `partyline ask` does. */
export interface RunRequest {
  words: string[];
  uploads: Upload[];
  /** The folder for its documents. */
  out?: string;
  /** The room to go on with, in place of a new one. `commandFor` throws a `Problem` if it cannot go on. */
  resume?: RoomAddress & { commandFor: (typed: string, room: Room | undefined) => string };
}

export interface RunToSave {
  room: Room;
  rooms: Rooms;
  address: RoomAddress;
  out?: string;
  /** Those that are about to be written to `out`. */
  documents: Document[];
}

/** What a feature adds to a run from the operator's shell. Each is called for every run, whatever its format. */
export interface ShellHook {
  /** Its line in `partyline ask --help`. */
  help: string;
  /** Its flags whose value may hold spaces, without their dashes. */
  textFlags: string[];
  /** Reads the flags that name files. Throws a `Problem` to refuse, before anything is spent. */
  prepare: (request: RunRequest) => Promise<RunRequest>;
  /** Called before the room runs and after. Resolves to a line on how to resume it, if that can be done. */
  save: (run: RunToSave) => Promise<string | undefined>;
}
