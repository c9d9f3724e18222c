/** A file that a person sent, not yet fetched. */
export interface Upload {
  name: string;
  /** As the platform states it, so that a file over its limit is refused without fetching it. */
  size: number;
  /** Throws a `Problem` if the file cannot be had, or turns out larger than `maxBytes`. */
  read(maxBytes: number): Promise<Uint8Array>;
}
