import { language } from "../../base/catalogue.ts";
import { DAY_MS } from "../../base/time.ts";
import { listOf } from "../../base/wording.ts";
import { t } from "./lines.ts";
import type { Recurrence } from "./recurrence.ts";

const A_SUNDAY = Date.UTC(2023, 0, 1);
const ORDINALS = ["first", "second", "third", "fourth"] as const;

const dayName = (day: string): string =>
  new Date(A_SUNDAY + Number(day) * DAY_MS).toLocaleDateString(language(), {
    weekday: "long",
    timeZone: "UTC",
  });

/** How a recurrence was understood, in the current language. A cron line that was typed is shown as it is. */
export function showRecurrence({ cron, words, weeks }: Recurrence): string {
  if (words.includes(cron)) return t("when.byCron", { cron });
  const [minute = "", hour = "", date = "", , weekdays = ""] = cron.split(" ");
  const time = `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`;
  if (date === "L") return t("every.lastDay", { time });
  if (date !== "*") return t("every.date", { date, time });
  if (weekdays === "*") return t("every.day", { time });
  const [day = "", nth] = weekdays.split("#");
  if (nth) return t(`every.${ORDINALS[Number(nth) - 1] ?? "last"}`, { day: dayName(day), time });
  const days = weekdays === "1,2,3,4,5" ? t("every.workingDay") : listOf(weekdays.split(",").map(dayName));
  if (weeks === undefined) return t("every.week", { days, time });
  return t(weekdays.includes(",") ? "every.otherWeek" : "every.other", { days, time });
}
