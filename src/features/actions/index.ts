import type { Feature } from "../../core/feature.ts";
import { watchActions, workReminders } from "./reminders.ts";

export const actions: Feature = {
  name: "actions",
  kinds: [{ name: "reminders" }],
  jobs: { reminders: { run: workReminders } },
  watch: watchActions,
};
