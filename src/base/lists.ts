/** Later entries replace earlier ones whole, and keep their place. */
export const lastByKey = <T>(entries: T[], keyOf: (entry: T) => string): T[] => [
  ...new Map(entries.map((entry) => [keyOf(entry), entry])).values(),
];

/** The first `most` lines, and then one that says how many were left out, if any were. */
export const cutTo = (lines: string[], most: number, more: (leftOut: number) => string): string[] =>
  lines.length > most ? [...lines.slice(0, most), more(lines.length - most)] : lines;

/** Divides items, in order, into runs whose sizes add up to at most `size`. One that is larger stands alone. */
export function* portionsOf<T>(
  items: Iterable<T>,
  sizeOf: (item: T) => number,
  most: { size: number; items?: number },
): Generator<T[], void> {
  let portion: T[] = [];
  let total = 0;
  for (const item of items) {
    const size = sizeOf(item);
    if (portion.length > 0 && (total + size > most.size || portion.length === most.items)) {
      yield portion;
      [portion, total] = [[], 0];
    }
    portion.push(item);
    total += size;
  }
  if (portion.length > 0) yield portion;
}
