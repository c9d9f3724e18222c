/** Events are looked up side by side, and each channel's are handed over in the order in which they came. */
export class Lanes {
  readonly #tails = new Map<string, Promise<void>>();

  /** `translated` must not reject. The next event waits for `handOver` to return, and not for what it starts. */
  add<T>(channel: string, translated: Promise<T>, handOver: (event: T) => void): Promise<void> {
    const tail = Promise.all([translated, this.#tails.get(channel)]).then(([event]) => {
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
