import { catalogue } from "../base/catalogue.ts";

export const t = catalogue("chat", {
  overToYou: "Over to you.",
  nothingToAdd: "Nobody has anything to add to that.",
  "standing.title": "Where this stands",
  "standing.crux": "It turns on: {{text}}",
  "standing.check": "Check first: {{text}}",
  "standing.trial": "Try it small: {{text}}",
  "standing.clash": "Still disputed: {{text}}",
});
