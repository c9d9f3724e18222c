import type { Feature } from "../../core/feature.ts";
import { watchActions, workReminders } from "./reminders.ts";
import { done, list } from "./verbs.ts";

export const actions: Feature = {
  name: "actions",
  verbs: () => [list, done],
  kinds: [{ name: "reminders" }],
  jobs: { reminders: { run: workReminders } },
  watch: watchActions,
};
