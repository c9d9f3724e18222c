import { catalogue } from "../../base/catalogue.ts";

export const t = catalogue("actions", {
  "actions.about": "this channel's open action items",
  "done.takes": "ID",
  "done.about": "close an action item",
  memoryOff: "Memory is off in this channel, so it keeps no action items. A moderator can say `memory on`.",
  none: "This channel has no open action items.",
  heading_one: "{{count, number}} open action item, soonest first. `done ID` closes one.",
  heading_other: "{{count, number}} open action items, soonest first. `done ID` closes one.",
  overdue: "{{item}} **overdue**",
  unknown: "No open action item has the number {{id}}. `actions` lists them.",
  markedDone: "{{name}} marked `{{id}}` as done: {{text}}",
  done: "Done: {{item}}",
  due: "This action item is due: {{item}}",
  doneButton: "Done",
});
