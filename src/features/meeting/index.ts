import type { Feature } from "../../core/feature.ts";
import { meetingFormat } from "./meeting.ts";
import { MEETING } from "./state.ts";
import { meetingVerbs } from "./verbs.ts";

export const meeting: Feature = {
  name: MEETING,
  format: meetingFormat,
  verbs: () => meetingVerbs,
};
