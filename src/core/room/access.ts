import { type Person, type Place, type TraitsAt, workspacePath } from "../../base/place.ts";
import { MINUTE_MS } from "../../base/time.ts";
import type { Store } from "../../store/store.ts";
import { t } from "./lines.ts";
import type { Platform } from "./platform.ts";

/** The operator's lists, of the platforms' ids. An empty list allows all. */
export interface AccessRules {
  workspaces: string[];
  channels: string[];
  roles: string[];
  people: string[];
  admins: string[];
  /** How often in a minute one person may give a command or set the personas talking. */
  perMinute: number;
}

export class Access {
  readonly #rules: AccessRules;
  readonly #store: Store;
  readonly #traitsAt: TraitsAt;

  constructor(rules: AccessRules, store: Store, traitsAt: TraitsAt) {
    this.#rules = rules;
    this.#store = store;
    this.#traitsAt = traitsAt;
  }

  allowsPlace(place: Place): boolean {
    const lists = (list: string[], id: string): boolean => list.length === 0 || list.includes(id);
    return (
      this.#traitsAt(place).operatorOnly ||
      (lists(this.#rules.workspaces, place.workspace) && lists(this.#rules.channels, place.channel))
    );
  }

  /** A person is let in by their own id or by any of their roles. */
  allowsPerson(place: Place, person: Person): boolean {
    const { people, roles, admins } = this.#rules;
    if (this.#traitsAt(place).operatorOnly || people.length + roles.length === 0) return true;
    return (
      people.includes(person.id) ||
      admins.includes(person.id) ||
      (person.roles ?? []).some((role) => roles.includes(role))
    );
  }

  async isModerator(platform: Platform, place: Place, person: Person, scope?: "workspace"): Promise<boolean> {
    return (
      place.privacy === "direct" ||
      this.#rules.admins.includes(person.id) ||
      platform.isModerator(place, person, scope)
    );
  }

  /**
   * Counts one request. `reached` is the first refusal in this minute, the one worth telling. The host's readings are
   * counted apart, so that a run of notes or remarks does not use up a person's commands.
   */
  async countRequest(
    place: Place,
    person: Person,
    kind: "rate" | "readings" = "rate",
  ): Promise<"allowed" | "reached" | "over"> {
    if (this.#traitsAt(place).operatorOnly) return "allowed";
    const now = Date.now();
    const minute = await this.#store.transient.update<{ from: number; count: number }>(
      `${kind}:${workspacePath(place)}/${person.id}`,
      (last) =>
        last && now - last.from < MINUTE_MS ? { ...last, count: last.count + 1 } : { from: now, count: 1 },
    );
    const over = (minute?.count ?? 0) - Math.floor(this.#rules.perMinute);
    if (over <= 0) return "allowed";
    return over === 1 ? "reached" : "over";
  }

  slowDown(person: Person): string {
    return t("slowDown", { person: person.name, most: this.#rules.perMinute });
  }
}
