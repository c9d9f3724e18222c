import { catalogue } from "../../base/catalogue.ts";

export const t = catalogue("create", {
  helpTitle: "Making a party",
  aboutCreate: "make a party from a sentence",
  takesCreate: "DESCRIPTION",
  aboutEdit: "change a party in plain words",
  takesEdit: "PARTY[: CHANGES]",

  ownThread: "A party is made in a thread of its own. Say that in the channel, or `end` this room first.",
  describeIt:
    "Describe the party, such as `create a compliance panel: a lawyer, an auditor and a regulator`.",
  whoShouldBeIn:
    'Who should be in the party? Describe it in this thread, such as "a compliance panel: a lawyer, an auditor and a regulator".',
  drafting: "Drafting the cast…",
  roomName: "New party",
  nameTheParty: "Name the party to change. `list` shows them.",
  sayWhatToChange: "Say what to change, such as `edit {{id}}: add a lawyer`.",
  editing: "Editing **{{name}}**. Nothing changes until it is saved.",
  editingOwnVersion: "Editing **{{name}}**. {{objection}} You can save a version just for you.",

  unnamedParty: "New Party",
  unnamedPersona: "Guest",
  cast: "Cast: {{names, list}}.",
  asBefore: "As before: {{names, list}}.",
  gone: "Gone: {{names, list}}.",
  openCast: "The cast is open: others walk on as the talk needs them.",
  askMemoryOff:
    "They will remember their earlier rooms in a channel. Should they start fresh each time instead? Write any changes in this thread, or save it.",
  askMemoryOn:
    "Should they remember their earlier rooms in a channel? As it stands, they start fresh each time. Write any changes in this thread, or save it.",
  memoryOffButton: "Start fresh each time",
  memoryOnButton: "Remember rooms",
  willRemember: "Once saved, they will remember their earlier rooms.",
  willStartFresh: "Once saved, they will start fresh each time.",

  nobodyLeft: "That would leave the party with nobody in it. Say who should be there.",
  tooMany: "A party holds at most {{most}} personas. Ask for fewer.",
  partyNameTaken: '"{{wanted}}" is already the name of a party or a command, so this one is {{name}}.',
  personsName:
    "{{wanted}} is the name of someone in this room, so a persona cannot take it. That one is {{name}} for now.",
  namesake:
    "{{name}} already calls {{other}}. The new one has the code `{{code}}`, and answers to the name only in this party's rooms.",

  "saveButton.channel": "Save for this channel",
  "saveButton.workspace": "Save for the workspace",
  "saveButton.me": "Save just for me",
  tryButton: "Try it",
  noDraft: "There is no draft yet. Describe the party in this thread.",
  oldDraft: "That draft has been changed since. Use the buttons under the newest one.",
  changeUnderWay: "A change is still being made. Save the draft that comes next.",
  othersDraft: "This draft is {{name}}'s, so only they or a moderator can save it for others.",
  saveForMe: "{{objection}} `save for me` keeps a version just for you.",
  cannotSavePersonsName: "{{name}} is the name of someone in this room. Ask for another name, and save that.",
  "saved.channel.on": "Saved **{{name}}** for this channel, with memory on.",
  "saved.channel.off": "Saved **{{name}}** for this channel, with memory off.",
  "saved.workspace.on": "Saved **{{name}}** for the workspace, with memory on.",
  "saved.workspace.off": "Saved **{{name}}** for the workspace, with memory off.",
  "saved.me.on": "Saved **{{name}}** just for {{person}}, with memory on.",
  "saved.me.off": "Saved **{{name}}** just for {{person}}, with memory off.",
  howToCall: "Call it with `/party {{id}} TOPIC`; `edit`, `export` and `delete` take the same name.",
  savedOwnCopy: "Saved {{name}} just for you. Call it with `/party {{id}} TOPIC`.",
  savedForFolder:
    "Saved {{name}} for this folder. Call it with `{{id}} TOPIC`, or change it with `edit {{id}}: CHANGES`.",
  "now.drafting": "Describe the party, or what to change in its draft. Nothing is kept until you save it.",
});
