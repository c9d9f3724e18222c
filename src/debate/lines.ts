import { catalogue } from "../base/catalogue.ts";

export const t = catalogue("debate", {
  answerErased: "The answer was erased.",
  "severity.critical": "critical",
  "severity.high": "high",
  "severity.medium": "medium",
  "severity.low": "low",
});
