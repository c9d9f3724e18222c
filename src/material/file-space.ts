import type { Attachment } from "../core/log/entry.ts";
import { isHeard, type Room } from "../core/log/room.ts";
import { t } from "./lines.ts";

/** Bytes, for one message and for one room. Text has a total of its own, since it can take twice its size in memory. */
export const TOTALS = { files: 25_000_000, text: 10_000_000 };

export interface Sized {
  size: number;
  isText: boolean;
}

export const sizeOf = (file: Attachment): Sized =>
  file.kind === "text"
    ? { size: Buffer.byteLength(file.text), isText: true }
    : { size: Buffer.byteLength(file.base64, "base64"), isText: false };

const sum = (files: Sized[], of: keyof typeof TOTALS): number =>
  files.reduce((total, { size, isText }) => total + (of === "files" || isText ? size : 0), 0);

const inMB = (bytes: number): number => Math.ceil(bytes / 1e5) / 10;

/** What is left for the files of one event. They share it, be they its own or its thread's earlier ones. */
export class FileSpace {
  /** Resolves once the process has the memory for this many more bytes of files. */
  readonly reserve: (bytes: number) => Promise<void>;
  readonly #room: Room | undefined;
  readonly #added = new Set<Sized[]>();

  /** Without a room, the files are for one that has yet to open. */
  constructor(room?: Room, reserve: FileSpace["reserve"] = async () => {}) {
    this.#room = room;
    this.reserve = reserve;
  }

  /** Why these files cannot be taken, and what to do about it. */
  refusal(files: Sized[]): string | undefined {
    for (const of of ["files", "text"] as const) {
      const [wanted, held, most] = [sum(files, of), sum(this.#held(), of), TOTALS[of]];
      if (wanted > most) return t(`messageFull.${of}`, { wanted: inMB(wanted), most: inMB(most) });
      if (wanted > 0 && held + wanted > most)
        return t(`roomFull.${of}`, { most: inMB(most), held: inMB(held) });
    }
    return undefined;
  }

  /** The bytes by which these files could be larger than stated, and still fit. */
  spare(files: Sized[]): number {
    const all = [...this.#held(), ...files];
    const forText = files.some(({ isText }) => isText) ? TOTALS.text - sum(all, "text") : Infinity;
    return Math.max(0, Math.min(TOTALS.files - sum(all, "files"), forText));
  }

  /** Counts files by their stated size, until the function returned is given what they turned out to be. */
  claim(files: Sized[]): (read: Attachment[]) => void {
    this.#added.add(files);
    return (read) => {
      this.#added.delete(files);
      this.#added.add(read.map(sizeOf));
    };
  }

  #held(): Sized[] {
    const logged = this.#room?.talk.filter(isHeard).flatMap(({ attachments = [] }) => attachments) ?? [];
    return [...logged.map(sizeOf), ...[...this.#added].flat()];
  }
}
