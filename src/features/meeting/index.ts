import type { Feature } from "../../core/feature.ts";
import { meetingFormat } from "./meeting.ts";
import { meetingVerbs } from "./verbs.ts";

export const meeting: Feature = {
  name: "meeting",
  format: meetingFormat,
  verbs: () => meetingVerbs,
};
