import { styleText } from "node:util";
import { printable } from "../../base/invisible.ts";
import { type Face, labelOf } from "../../cast/cast.ts";

const COLOURS = ["cyan", "magenta", "yellow", "green", "blue", "red"] as const;

export interface Output {
  write(text: string): unknown;
  isTTY?: boolean;
  hasColors?(): boolean;
}

/** Prints one voice at a time. On a terminal that voice is streamed, and turns that finish meanwhile wait. */
export class Screen {
  readonly #output: Output;
  readonly #speakers: string[] = [];
  readonly #waiting: string[] = [];
  #live?: { code: string; shown: string };

  constructor(output: Output) {
    this.#output = output;
  }

  draft(speaker: Face, words: string): void {
    // What has gone down a pipe cannot be taken back.
    if (!this.#output.isTTY || (this.#live && this.#live.code !== speaker.code)) return;
    const text = printable(words);
    if (this.#live && !text.startsWith(this.#live.shown)) this.#endLive(this.#paint("dim", " [taken back]"));
    if (!text) return;
    this.#output.write(this.#live ? text.slice(this.#live.shown.length) : this.#heading(speaker) + text);
    this.#live = { code: speaker.code, shown: text };
  }

  post(speaker: Face | undefined, words: string): void {
    const text = printable(words);
    if (speaker && this.#live?.code === speaker.code) {
      const { shown } = this.#live;
      if (text.startsWith(shown)) return this.#endLive(text.slice(shown.length));
      this.#endLive(this.#paint("dim", " [taken back]"));
    }
    const block = `${speaker ? this.#heading(speaker) + this.#plain(text, false) : this.#plain(text)}\n\n`;
    if (this.#live) this.#waiting.push(block);
    else this.#output.write(block);
  }

  #endLive(last: string): void {
    this.#live = undefined;
    this.#output.write(`${last}\n\n${this.#waiting.splice(0).join("")}`);
  }

  #heading(speaker: Face): string {
    if (!this.#speakers.includes(speaker.code)) this.#speakers.push(speaker.code);
    const colour = COLOURS[this.#speakers.indexOf(speaker.code) % COLOURS.length] ?? "cyan";
    return `${this.#paint("bold", this.#paint(colour, printable(labelOf(speaker))))}\n`;
  }

  /** Bold marks, and the escapes that the host adds, would only be noise here. Code is left as it is. */
  #plain(text: string, isEscaped = true): string {
    return text.replace(
      /(`+)[^]*?\1|\\([!-/:-@[-`{-~])|\*\*(.+?)\*\*/g,
      (code, _, escaped?: string, bold?: string) =>
        bold === undefined
          ? (isEscaped && escaped) || code
          : this.#paint("bold", this.#plain(bold, isEscaped)),
    );
  }

  #paint(style: Parameters<typeof styleText>[0], text: string): string {
    return this.#output.hasColors?.() ? styleText(style, text) : text;
  }
}
