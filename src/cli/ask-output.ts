import { printable, spelledOut } from "../base/invisible.ts";

/** JSON leaves some codes as they are that a terminal obeys. Escaped, they mean the same to a parser. */
export const printableJson = (value: unknown): string =>
  JSON.stringify(value, undefined, 2).replace(/[^\n -~]/g, (unit) => printable(unit) || spelledOut(unit));
