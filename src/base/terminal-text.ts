/** Text that cannot move the cursor, recolour or reorder a terminal. Line breaks and tabs stay. */
export const printable = (text: string): string =>
  text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "");
