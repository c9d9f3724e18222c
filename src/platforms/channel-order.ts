/** Events are looked up side by side, and each channel's are handed over in the order in which they came. */
export class ChannelOrder {
  readonly #tails = new Map<string, Promise<void>>();

  /** `reading` must not reject. The next event waits for `handOver` to return, and not for what it starts. */
  add<T>(channel: string, reading: Promise<T>, handOver: (event: T) => void): Promise<void> {
    const tail = Promise.all([reading, this.#tails.get(channel)]).then(([event]) => {
      handOver(event);
      if (this.#tails.get(channel) === tail) this.#tails.delete(channel);
    });
    this.#tails.set(channel, tail);
    return tail;
  }

  /** Resolves once all that is on its way has been handed over. */
  emptied(): Promise<unknown> {
    return Promise.all(this.#tails.values());
  }
}
