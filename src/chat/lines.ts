import { catalogue } from "../base/catalogue.ts";

export const t = catalogue("chat", {
  overToYou: "Over to you.",
  nothingToAdd: "Nobody has anything to add to that.",
});
