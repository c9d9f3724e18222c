import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { renderMarkdown } from "./render-markdown.ts";

export function Markdown({ text }: { text: string }): VNode {
  const html = useMemo(() => renderMarkdown(text), [text]);
  return <div class="markdown" dir="auto" dangerouslySetInnerHTML={{ __html: html }} />;
}
