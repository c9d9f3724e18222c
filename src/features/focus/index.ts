import type { Feature } from "../../core/feature.ts";
import { focusFormat } from "./focus.ts";
import { FOCUS } from "./state.ts";
import { focusVerbs } from "./verbs.ts";
import { WITHHELD } from "./withheld.ts";

export const focus: Feature = {
  name: FOCUS,
  format: focusFormat,
  verbs: () => focusVerbs,
  kinds: [WITHHELD],
};
