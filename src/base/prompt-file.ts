import { readFileSync } from "node:fs";

type Fill = (section: string, values?: Record<string, string | number>) => string;

/**
 * Reads a Markdown file of prompts, one under each `## name` heading. `{{value}}` is filled in once,
 * so a value is never read as a template, and a line whose value is empty is left out.
 */
export function promptFile(url: URL): Fill {
  let sections: Map<string, string> | undefined;
  return (section, values = {}) => {
    sections ??= readSections(url);
    const template = sections.get(section);
    if (template === undefined) throw new Error(`${url.pathname} has no section "${section}"`);
    return template
      .split("\n")
      .filter((line) => ![...line.matchAll(PLACEHOLDER)].some(([, name = ""]) => values[name] === ""))
      .join("\n")
      .replace(PLACEHOLDER, (_, name: string) => {
        if (values[name] === undefined) throw new Error(`Prompt "${section}" needs a value for ${name}`);
        return String(values[name]);
      });
  };
}

const PLACEHOLDER = /\{\{(\w+)\}\}/g;

function readSections(url: URL): Map<string, string> {
  const [, ...sections] = readFileSync(url, "utf8").replaceAll("\r\n", "\n").split(/^## /m);
  return new Map(
    sections.map((section) => {
      const [name = "", ...lines] = section.split("\n");
      return [name.trim(), lines.join("\n").trim()];
    }),
  );
}
