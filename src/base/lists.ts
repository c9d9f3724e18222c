/** Later entries replace earlier ones whole, and keep their place. */
export const lastByKey = <T>(entries: T[], keyOf: (entry: T) => string): T[] => [
  ...new Map(entries.map((entry) => [keyOf(entry), entry])).values(),
];

/** The first `most` lines, and then one that says how many were left out, if any were. */
export const cutTo = (lines: string[], most: number, more: (leftOut: number) => string): string[] =>
  lines.length > most ? [...lines.slice(0, most), more(lines.length - most)] : lines;
