import { catalogue } from "../../../base/catalogue.ts";

export const t = catalogue("commitments", {
  decided: "{{name}} decided: {{item}}.",
  tookOn: "{{name}} took on an action item: {{item}}.",
  handedOut: "{{name}} handed out an action item: {{item}}.",
  tookProposal: "{{name}} took proposal {{proposal}}: {{item}}.",
  replaces: "It replaces “{{item}}”.",
  edited: "After that edit I have: {{items, list}}.",
  reminder: "The reminder comes on {{time}} ({{zone}}).",
  inUtc: "I read the date in UTC, since I do not know your time zone.",
  howToClose: "`@Party done {{id}}` closes it.",
  onlyInRecord: "Memory is off here, so only the record will have it, with no reminder.",

  undo: "Undo",
  owner: "Change owner",
  ownerOf: "Change owner of {{id}}",
  ownerForm: "Whose is it? A name, or me",
  date: "Change date",
  dateOf: "Change date of {{id}}",
  dateForm: "By when? Such as Friday, or none",

  tooLong: "A decision or an action item holds {{most}} characters. Shorten it.",
  "decision.needsText": "Say what was decided, like `decide we use Postgres`.",
  "action.needsText": "Say what will be done, like `action fix the alert by Friday`.",
  repeated: "That is already noted, as `{{id}}`.",
  unknown: "No decision or action item has the number {{id}}. `decisions` and `actions` list them.",
  unknownOwner:
    "Whose is it? I cannot find {{name}} in this channel. Mention them with @, or start with a verb if it is yours.",
  namesakes: "Whose is it? More than one person here is called {{name}}. Mention the one you mean with @.",
});
