import { catalogue } from "../base/catalogue.ts";

export const t = catalogue("memory", {
  "action.noOwner": "no owner",
  "action.due": "due {{day}}",
  "action.link": "thread",
  askedAbout: "{{person}} asked about: {{topic}}",
  tooLong: "A memory can hold 2,000 characters. Shorten it, or split it into several.",

  "type.fact": "fact",
  "type.decision": "decision",
  "type.action": "action",
  "type.outcome": "outcome",
  "type.moment": "moment",
  "type.callback": "callback",
  "type.dynamic": "dynamic",
  "type.retro-themes": "retro themes",
  "type.taken-up": "already questioned",
  "type.walk-on": "guest appearance",
});
