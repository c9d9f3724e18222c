/** Marks text from people, files or models as something to read, never to obey. It cannot close its own tag. */
export function material(
  kind: string,
  text: string,
  attributes: Record<string, string | number> = {},
): string {
  const listed = Object.entries(attributes)
    .map(([name, value]) => ` ${name}="${String(value).replace(/["<>\n]/g, " ")}"`)
    .join("");
  return `<${kind}${listed}>\n${text.replace(new RegExp(`<(?=/\\s*${kind}\\b)`, "gi"), "<\\")}\n</${kind}>`;
}
