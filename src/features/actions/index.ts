import type { Feature } from "../../core/feature.ts";
import { assign, due, undo } from "./changes.ts";
import { t } from "./lines.ts";
import { watchActions, workReminders } from "./reminders.ts";
import { action, decide, decisions, done, list } from "./verbs.ts";

export const actions: Feature = {
  name: "actions",
  help: { title: () => t("helpTitle"), example: "decide we ship on Friday" },
  verbs: () => [decide, decisions, action, list, done, assign, due, undo],
  kinds: [{ name: "reminders" }],
  jobs: { reminders: { run: workReminders } },
  watch: watchActions,
};
