import type { Feature } from "../../core/feature.ts";
import { focusFormat } from "./focus.ts";
import { t } from "./lines.ts";
import { FOCUS } from "./state.ts";
import { focusVerbs } from "./verbs.ts";
import { WITHHELD } from "./withheld.ts";

export const focus: Feature = {
  name: FOCUS,
  help: { title: () => t("helpTitle"), example: "focus would you pay for this?" },
  format: focusFormat,
  verbs: () => focusVerbs,
  kinds: [WITHHELD],
};
