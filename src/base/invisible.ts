/** Control codes, and the marks that turn the rest of a line around. */
export const INVISIBLE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Text that cannot move the cursor, recolour or reorder a terminal. Line breaks and tabs stay. */
export const printable = (text: string): string =>
  text.replace(INVISIBLE, (mark) => (mark === "\n" || mark === "\t" ? mark : ""));

/** One UTF-16 unit as JSON escapes it. */
export const spelledOut = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

export const visibleLine = (text: string): string => text.replace(/\s+/g, " ").replace(INVISIBLE, "").trim();
