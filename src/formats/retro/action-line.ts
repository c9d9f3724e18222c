import type { Remembered } from "../../memory/remembered.ts";
import { markdownText, safeLink } from "../../record/escape.ts";

/** `Fri 8 Jan 2027`, for a day such as `2027-01-08` or a time that is read in UTC. */
export const showDay = (day: string | number): string =>
  new Date(day).toUTCString().slice(0, 16).replace(/, 0?/, " ");

/** An action item as every list and reminder shows it. */
export function actionLine(
  action: Pick<Remembered, "text" | "owner" | "due" | "link"> & { id?: number },
): string {
  const { id, text, owner, due, link } = action;
  const address = safeLink(link);
  const facts = [
    owner ? markdownText(owner.name) : "no owner",
    due && `due ${showDay(due)}`,
    address && `[thread](${address})`,
  ];
  return `${id ? `\`${id}\` ` : ""}${markdownText(text)} (${facts.filter(Boolean).join(", ")})`;
}
