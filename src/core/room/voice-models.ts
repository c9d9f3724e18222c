import type { NewEntry } from "../log/entry.ts";

/** The model that one step called for each persona, which its entries then name. */
export class VoiceModels {
  readonly #models = new Map<string, string>();
  readonly #spoken = new Set<string>();
  #newest?: string;

  add(speakers: string[], model: string): void {
    for (const name of speakers) this.#models.set(name, model);
    this.#newest = model;
  }

  notedIn(entries: NewEntry[]): NewEntry[] {
    if (!this.#newest) return entries;
    return entries.map((entry) => {
      if (entry.type === "said" && !entry.scripted) {
        this.#spoken.add(entry.speaker.name);
        // A figure who walks on was named in no call.
        return { ...entry, model: this.#models.get(entry.speaker.name) ?? this.#newest };
      }
      if (entry.type !== "result" || entry.value === undefined) return entry;
      const silent = [...this.#models].filter(([name]) => !this.#spoken.has(name));
      return silent.length > 0 ? { ...entry, models: Object.fromEntries(silent) } : entry;
    });
  }
}
