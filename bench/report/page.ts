import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, totalmem, type } from "node:os";

const PAGE = new URL("../../docs/internals/performance.md", import.meta.url);

export const describeMachine = (): string =>
  `Measured on ${new Date().toISOString().slice(0, 10)} with Node ${process.versions.node} on ${type()}: ` +
  `${availableParallelism()} cores (${cpus()[0]?.model.trim()}) and ${Math.round(totalmem() / 2 ** 30)} GB.`;

/** Puts each text between its markers, `<!-- name -->` and `<!-- /name -->`. */
export function fillPage(texts: Record<string, string>): void {
  let page = readFileSync(PAGE, "utf8");
  for (const [name, text] of Object.entries(texts)) {
    const marked = new RegExp(`(<!-- ${name} -->)[^]*?(<!-- /${name} -->)`);
    if (!marked.test(page)) throw new Error(`docs/internals/performance.md has no markers for ${name}`);
    page = page.replace(marked, (_, start, end) => `${start}\n\n${text}\n\n${end}`);
  }
  writeFileSync(PAGE, page);
}
