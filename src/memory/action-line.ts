import { showDay } from "../base/time.ts";
import { markdownText, safeLink } from "../record/escape.ts";
import { t } from "./lines.ts";
import type { Remembered } from "./remembered.ts";

/** An action item as every list and reminder shows it. */
export function actionLine(
  action: Pick<Remembered, "text" | "owner" | "due" | "link"> & { id?: number },
): string {
  const { id, text, owner, due, link } = action;
  const address = safeLink(link);
  const facts = [
    owner ? markdownText(owner.name) : t("action.noOwner"),
    due && t("action.due", { day: showDay(due) }),
    address && `[${t("action.link")}](${address})`,
  ];
  return `${id ? `\`${id}\` ` : ""}${markdownText(text)} (${facts.filter(Boolean).join(", ")})`;
}
