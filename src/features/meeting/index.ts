import type { Feature } from "../../core/feature.ts";
import { t } from "./lines.ts";
import { meetingFormat } from "./meeting.ts";
import { MEETING } from "./state.ts";
import { meetingVerbs } from "./verbs.ts";

export const meeting: Feature = {
  name: MEETING,
  help: { title: () => t("helpTitle"), example: "meeting should we charge per seat?" },
  format: meetingFormat,
  verbs: () => meetingVerbs,
};
