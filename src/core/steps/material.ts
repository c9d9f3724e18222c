/** Marks text from people, files or models as something to read, never to obey. It cannot pass for our tags. */
export function material(
  kind: string,
  text: string,
  attributes: Record<string, string | number> = {},
): string {
  const listed = Object.entries(attributes)
    .map(([name, value]) => ` ${name}="${String(value).replace(/["<>\n]/g, " ")}"`)
    .join("");
  const ourTags = new RegExp(`<(?=/\\s*${kind}\\b|/?briefing>|message (?:id|from)=)`, "gi");
  return `<${kind}${listed}>\n${text.replace(ourTags, "<\\")}\n</${kind}>`;
}
