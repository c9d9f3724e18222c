import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { LRUCache } from "lru-cache";
import { ENGLISH } from "../base/catalogue.ts";
import { inLanguage } from "../base/language.ts";
import { lastByKey } from "../base/lists.ts";
import { type Person, type Place, whoIs } from "../base/place.ts";
import { Problem } from "../base/problem.ts";
import type { Store } from "../store/store.ts";
import type { Catalog, FileProblem, Party, Persona } from "./cast.ts";
import { buildCatalog } from "./catalog.ts";
import { Disk } from "./disk.ts";
import { expandPath, readInside } from "./facts.ts";
import { isPersonal, mergeTables } from "./layer.ts";
import { t } from "./lines.ts";
import { addressedTo, mentionsUser, withSaved } from "./overlay.ts";
import { type Change, changeSavedCasts, readSavedCasts, type Saved, type SavedCasts } from "./saved.ts";
import { MAX_MEMBERS } from "./schema.ts";
import { readBuiltIn, readPaths, type Source } from "./sources.ts";

interface Options {
  /** Party files, cards, folders and BMAD projects; later ones win. */
  paths: string[];
  /** Keeps what is saved in chat. */
  store?: Store;
  /** Edited files take effect without a restart. */
  watch?: boolean;
  /** Told after each reload what is wrong with the files, if anything. */
  onReload?(problems: FileProblem[]): void;
}

/** Who is asking, and where. */
export interface View {
  place: Place;
  person?: Person;
  /** Adds the `*.user.toml` layers. */
  personal?: boolean;
  /** False leaves out the operator's paths. That is the default in a channel shared with outsiders. */
  operatorFiles?: boolean;
}

interface Files {
  disk: Disk;
  builtIn: Source;
  sources: Source[];
}

const RECHECK_MS = 200;

/** The built-in casts, the operator's files and what people saved in chat. */
export class Library {
  readonly #options: Options;
  readonly #catalogs = new LRUCache<string, { catalog: Catalog; needsName: boolean }>({ max: 200 });
  #files: Files;
  #checkedAt = performance.now();

  private constructor(options: Options) {
    this.#options = options;

    this.#files = this.#read(new Disk());
  }

  static async open(options: Options): Promise<Library> {
    return new Library(options);
  }

  /** With no view: the files alone, personal layers left out unless asked for. */
  async catalog(view: Partial<View> = {}): Promise<Catalog> {
    const allSaved = await this.#savedFor(view);
    // What is wrong with the files is kept, and is for the operator.
    const { catalog, needsName } = inLanguage(ENGLISH, () => {
      this.#reloadIfChanged();
      return this.#merged(view, allSaved);
    });
    if (!needsName) return catalog;
    return addressedTo(catalog, view.person?.name ?? catalog.user.name ?? "the user");
  }

  /** What was saved in chat and can be seen from here, widest scope first. */
  async saved(view: View): Promise<Saved[]> {
    return (await this.#savedFor(view)).flatMap((casts) => casts.items);
  }

  /** Saves all or nothing, in place of whatever has the same id or code in that scope. */
  async save(what: Change & { party?: Party; parties?: Party[]; personas?: Persona[] }): Promise<void> {
    const catalog = addressedTo(this.#merged({ place: what.place }, []).catalog, what.by.name);
    const stamp = { scope: what.scope, maker: whoIs(what.by) };
    const kept = (persona: Persona): Persona => ({ ...persona, improvised: undefined });
    const parties = [what.party ?? [], what.parties ?? []].flat().map((party): Saved => {
      if (party.members.length > MAX_MEMBERS) {
        throw new Problem(t("save.tooManyMembers", { party: party.name, most: MAX_MEMBERS }));
      }
      const members = party.members.map((member) =>
        isDeepStrictEqual(member, catalog.findPersona(member.code)) ? member.code : kept(member),
      );
      return { kind: "party", id: party.id, name: party.name, party: { ...party, members }, ...stamp };
    });
    const personas = (what.personas ?? []).map((one): Saved => ({
      kind: "persona",
      id: one.code,
      name: one.name,
      persona: kept(one),
      ...stamp,
    }));
    const items = lastByKey([...parties, ...personas], ({ kind, id }) => `${kind} ${id}`);
    await changeSavedCasts(this.#store(), what, items, items);
  }

  /** Resolves to whether that scope held it. `id` is a party's id, or with `kind` a persona's code. */
  async remove(what: Change & { id: string; kind?: Saved["kind"] }): Promise<boolean> {
    const gone = await changeSavedCasts(this.#store(), what, [{ kind: what.kind ?? "party", id: what.id }]);
    return gone.length > 0;
  }

  /** The text of the memlog that a BMAD project keeps for a party, if there is one. */
  memlog(partyId: string): string | undefined {
    const disk = new Disk();
    for (const { project, layers } of this.#files.sources.toReversed()) {
      if (!project) continue;
      const folder = mergeTables(layers.map((layer) => layer.settings)).memory_dir;
      const path = expandPath(
        `${folder || "{output_folder}/party-mode/memories"}/${partyId}/.memlog.md`,
        project,
      );
      if (disk.stat(resolve(project.root, path))) return readInside(disk, project, path);
    }
    return undefined;
  }

  #store(): Store {
    if (!this.#options.store) throw new Error("This library was opened without a store");
    return this.#options.store;
  }

  async #savedFor({ place, person }: Partial<View>): Promise<SavedCasts[]> {
    return this.#options.store && place ? readSavedCasts(this.#options.store, place, person) : [];
  }

  #read(disk: Disk): Files {
    return { disk, builtIn: readBuiltIn(disk), sources: readPaths(disk, this.#options.paths) };
  }

  #reloadIfChanged(): void {
    if (!this.#options.watch || performance.now() - this.#checkedAt < RECHECK_MS) return;
    if (this.#files.disk.hasChanged()) {
      this.#files = this.#read(new Disk(this.#files.disk));
      this.#catalogs.clear();
      this.#options.onReload?.(this.#merged({ personal: true }, []).catalog.problems);
    }
    this.#checkedAt = performance.now();
  }

  #merged(view: Partial<View>, allSaved: SavedCasts[]): { catalog: Catalog; needsName: boolean } {
    const { personal = false, operatorFiles = !view.place?.shared } = view;
    const key = [personal, operatorFiles, ...allSaved.map((casts) => casts.revision)].join();
    const cached = this.#catalogs.get(key);
    if (cached) return cached;
    const saved = allSaved.flatMap((casts) => casts.items);
    const catalog =
      saved.length > 0
        ? withSaved(this.#merged(view, []).catalog, saved)
        : this.#fromFiles(personal, operatorFiles);
    const everyone = [...catalog.personas, ...catalog.parties.flatMap((party) => party.members)];
    const merged = { catalog, needsName: everyone.some(mentionsUser) };
    this.#catalogs.set(key, merged);
    return merged;
  }

  #fromFiles(personal: boolean, operatorFiles: boolean): Catalog {
    const { disk, builtIn, sources } = this.#files;
    if (!operatorFiles) return buildCatalog(builtIn, { layers: [], skills: [] });
    const layers = sources
      .flatMap((source) => source.layers)
      .filter(({ file }) => personal || !isPersonal(file));
    const catalog = buildCatalog(builtIn, { layers, skills: sources.flatMap((source) => source.skills) });
    return { ...catalog, problems: [...disk.problems, ...catalog.problems] };
  }
}
