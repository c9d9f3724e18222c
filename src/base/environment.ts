import { Problem } from "./problem.ts";

export type Variables = Record<string, string | undefined>;

/** Settings from the process's environment, which wins, and from the `.env` that `openEnvironment` let in. An empty value is no value. */
export class Environment {
  readonly folder: string;
  readonly #process: Variables;
  readonly #file: Variables;

  constructor(variables: Variables, folder: string, file: Variables = {}) {
    this.folder = folder;
    this.#process = variables;
    this.#file = file;
  }

  /** The same settings, with these as if from the process. An empty one takes a setting away. */
  with(variables: Variables): Environment {
    const others = Object.entries(this.#file).filter(([name]) => !(name in variables));
    return new Environment({ ...this.#process, ...variables }, this.folder, Object.fromEntries(others));
  }

  /** The same settings, for work in another folder. */
  in(folder: string): Environment {
    return new Environment(this.#process, folder, this.#file);
  }

  names(): string[] {
    return Object.keys({ ...this.#file, ...this.#process }).filter((name) => this.text(name));
  }

  text(name: string): string | undefined {
    return this.fromProcess(name) || this.#file[name]?.trim() || undefined;
  }

  fromProcess(name: string): string | undefined {
    return this.#process[name]?.trim() || undefined;
  }

  /** For a setting that no `.env` may make, such as a command to run. */
  isFromFile(name: string): boolean {
    return !this.fromProcess(name) && this.text(name) !== undefined;
  }

  list(name: string): string[] {
    return (
      this.text(name)
        ?.split(/[\s,]+/)
        .filter(Boolean) ?? []
    );
  }

  number(name: string): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (!/^\d*\.?\d+$/.test(text))
      throw new Problem(`${name} is "${text}": write a plain number, such as 2 or 0.5.`);
    return Number(text);
  }

  flag(name: string): boolean {
    const text = this.text(name) ?? "off";
    if (/^(1|true|yes|on)$/i.test(text)) return true;
    if (/^(0|false|no|off)$/i.test(text)) return false;
    throw new Problem(`${name} is "${text}": write on or off.`);
  }

  /** An address that `secrets` are sent to. A service takes its `.env` unapproved, so that cannot redirect ours. */
  url(name: string, ...secrets: string[]): string | undefined {
    const url = this.text(name);
    if (url === undefined) return undefined;
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
      throw new Problem(`${name} is not a web address: start it with http:// or https://.`);
    }
    const exposed = secrets.find((secret) => this.text(secret) && !this.isFromFile(secret));
    if (exposed && this.isFromFile(name)) {
      throw new Problem(
        `${exposed} is from the environment and would be sent to ${name} from .env: set both in the same place.`,
      );
    }
    return url;
  }
}
