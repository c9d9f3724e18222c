import { countOf } from "../../base/wording.ts";
import type { Feature } from "../../core/feature.ts";
import { declaredSchedules } from "./declared.ts";
import { declareSchedules } from "./schedules.ts";
import { SCHEDULE_KINDS } from "./stored.ts";
import { scheduleVerbs } from "./verbs.ts";
import { setScheduleAside, workSchedule } from "./worker.ts";

export const schedule: Feature = {
  name: "schedule",
  verbs: () => scheduleVerbs,
  settings: ["PARTY_SCHEDULES"],
  kinds: SCHEDULE_KINDS,
  jobs: { schedule: { run: workSchedule, setAside: setScheduleAside } },
  async start({ store, library }, environment, platforms) {
    await declareSchedules(store, await declaredSchedules(environment, await library.catalog()), platforms);
  },
  async doctor(environment, catalog) {
    const { length } = await declaredSchedules(environment, await catalog());
    return length > 0 ? [{ name: `Read ${countOf(length, "schedule")}` }] : [];
  },
};
