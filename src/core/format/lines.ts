import { catalogue } from "../../base/catalogue.ts";

export const t = catalogue("format", {
  "button.more": "More",
  "button.stop": "Stop",
  "button.end": "End",
  "button.reopen": "Reopen",
});
