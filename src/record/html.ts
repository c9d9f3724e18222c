import { INVISIBLE, printable } from "../base/invisible.ts";

/** Markup that is safe to put in a page as it is. */
export class Html {
  readonly markup: string;

  constructor(markup: string) {
    this.markup = markup;
  }
}

type Content = Html | string | number | false | undefined | Content[];

function render(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(render).join("");
  if (content === false || content === undefined) return "";
  return escape(String(content).replace(/\s+/g, " ").replace(INVISIBLE, ""));
}

const escape = (text: string): string => text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** Code keeps its lines and its spacing. */
export function asCode(code: string): Html {
  const style = /\s\s|[^\S ]/.test(code.trim()) ? ' style="white-space: pre-wrap"' : "";
  return new Html(`<code${style}>${escape(printable(code))}</code>`);
}

/** A template whose values are escaped, unless they came from another such template. */
export const markup = (parts: TemplateStringsArray, ...values: Content[]): Html =>
  new Html(parts.map((part, index) => part + render(values[index])).join(""));
