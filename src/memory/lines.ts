import { catalogue } from "../base/catalogue.ts";

export const t = catalogue("memory", {
  "action.noOwner": "no owner",
  "action.due": "due {{day}}",
  "action.link": "thread",
});
