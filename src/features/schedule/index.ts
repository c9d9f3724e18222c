import { countOf } from "../../base/wording.ts";
import type { Feature } from "../../core/feature.ts";
import { t } from "./lines.ts";
import { declaredSchedules } from "./schedule-file.ts";
import { declareSchedules } from "./schedules.ts";
import { SCHEDULE_KINDS } from "./stored-kinds.ts";
import { scheduleVerbs } from "./verbs.ts";
import { setScheduleAside, workSchedule } from "./worker.ts";

export const schedule: Feature = {
  name: "schedule",
  help: { title: () => t("helpTitle"), example: "schedule anti-consensus-club every Friday at 15:00" },
  verbs: scheduleVerbs,
  settings: ["PARTY_SCHEDULES"],
  kinds: SCHEDULE_KINDS,
  keeps: () => t("kept"),
  jobs: { schedule: { run: workSchedule, setAside: setScheduleAside } },
  async start({ store, library, offeredParty }, environment, platforms) {
    const declared = await declaredSchedules(environment, await library.catalog(), offeredParty);
    await declareSchedules(store, declared, platforms);
  },
  async doctor(environment, catalog, offeredParty) {
    const { length } = await declaredSchedules(environment, await catalog(), offeredParty);
    return length > 0 ? [{ name: `Read ${countOf(length, "schedule")}` }] : [];
  },
};
