import type { Feature } from "../../core/feature.ts";
import { focusFormat } from "./focus.ts";
import { focusVerbs } from "./verbs.ts";

export const focus: Feature = {
  name: "focus",
  format: () => focusFormat,
  verbs: () => focusVerbs,
};
