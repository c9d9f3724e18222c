import type { VNode } from "preact";

/** Shows a line of the catalogue, with what it has between backticks as code. */
export const WithCode = ({ line }: { line: string }): VNode => (
  <>{line.split("`").map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>
);
