import { catalogue } from "../base/catalogue.ts";

/** What people can meet when they import or save in chat. What only the operator sees is not here. */
export const t = catalogue("cast", {
  "import.nobody":
    "The file defines no one: it needs [[workflow.party_members]] or [[workflow.party_groups]].",
  "import.wrongKind": "Not a party file: attach a .toml file, or a Character Card as .json or .png.",
  "import.models": "Left out the model of {{names}}: the operator can add it to PARTY_ALLOWED_MODELS.",
  "import.settings":
    "Left out {{keys}}: settings count only in the operator's files. Use `settings` and `remember` here.",
  "import.facts":
    "Left out the file: and skill: facts, which are never read for an imported file: write their text out.",
  "file.tooLarge": "The file is over {{megabytes}} MB: make it smaller.",
  "file.missing": "There is no such file: check the path.",
  "file.unreadable": "It cannot be read ({{code}}): check its permissions.",
  "file.outside": "It is outside the project: move the file into it.",
  "file.secret": "It may hold secrets: copy what the party needs into another file.",
  "save.sharedChannel":
    "This channel is shared with another organisation: change the workspace's parties from another one.",
  "save.notYours": "{{maker}} made {{name}}: ask them or a moderator to change it.",
  "save.full": "The parties saved here would pass 2 MB: delete one first.",
  "save.tooManyMembers": "{{party}} has more than {{most}} members: split it.",
  "card.notInPicture": "The picture holds no Character Card: export the card again as PNG.",
  "card.badJson":
    "Not valid JSON: remove comments, trailing commas and anything outside the braces, or export the card again.",
  "card.noName": 'The card has no name: give it a "name".',
  "card.notACard": 'Not a Character Card: it needs a "name" and a "description".',
  "card.notPng": "The file is not a PNG picture: export the card again.",
  "party.unresolved": "{{id}} runs without {{names, list}}: define them, or correct its members.",
  "toml.invalid": "Not valid TOML ({{cause}}). {{fix}}",
  "toml.fence": "Remove the ``` lines around the text.",
  "toml.spaces": "Replace the no-break spaces on this line with plain ones.",
  "toml.quotes": "Replace the curly quotes on this line with straight ones.",
  "toml.punctuation": "Check the quotes, commas and brackets on this line and the one before.",
  "toml.workflow": "Write [workflow] in single brackets.",
  "toml.badKey": "In [{{header}}], {{fault}}.",
  "toml.notEntries": "{{header}} must be a list: put its heading in double brackets, [[ and ]].",
  "toml.skipped": "Entry {{number}} of {{header}} was skipped: {{fault}}.",
  "fault.it": "it",
  "fault.text": "{{key}} must be text in quotes",
  "fault.flag": "{{key}} must be true or false, without quotes",
  "fault.list": '{{key}} must be a list of texts, such as ["one", "two"]',
  "fault.name": '{{key}} is missing or is not text: give it one, such as "my-name"',
  "fault.choice": "{{key}} must be one of {{choices}}",
  "fault.table": "{{key}} must be a table of keys and values",
  "fault.address": "{{key}} must be an address that starts with https://",
  "fault.members": "{{key}} has more than {{most}} entries: split the group",
  "fault.textOrList": "{{key}} must be text or a list of texts",
  "fault.menu": "{{key}} must be written as [[agent.menu]] tables",
});
