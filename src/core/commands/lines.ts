import { catalogue } from "../../base/catalogue.ts";

export const t = catalogue("commands", {
  echo: "{{name}}: {{words}}",
  "refused.place":
    "Partyline is not allowed here. The operator can add this place to PARTY_ALLOWED_WORKSPACES or PARTY_ALLOWED_CHANNELS.",
  "refused.person":
    "You are not among those who may use Partyline here. The operator can add you to PARTY_ALLOWED_PEOPLE.",
  "refused.off": "Partyline is off in this channel. A moderator can turn it on with `/party on`.",
  "moderator.only":
    "Only a moderator can {{action}}: a Slack admin or the channel's creator, someone with Manage Channels on Discord, or a person in PARTY_ADMINS.",
  "room.none": "There is no room here. Say that in a room's thread, or open one with `/party`.",
  "room.ended": "This room has ended. Address a persona by name to reopen it.",
  "room.ending": "This room is still wrapping up. Try again in a moment.",

  formAgain: "Edit and send again",
  needsMore: "`{{usage}}`: {{about}}. `help all` lists every command.",

  "flag.unknown": "There is no flag --{{name}} here. These are: {{flags, list}}.",
  "flag.foreign":
    "--{{name}} does not apply to a {{format}}. Leave it out, or choose a party or command that takes it.",
  "flag.noValue": "--{{name}} takes a value.",
  "flag.noNumber": "--{{name}} takes a number.",
  "flag.badNumber": '--{{name}} takes a number, not "{{value}}".',
  "flag.range": "--{{name}} takes a whole number from {{from}} to {{to}}.",
  "flag.noChoice": "--{{name}} takes {{choices, list(type: disjunction)}}.",
  "flag.badChoice": '--{{name}} takes {{choices, list(type: disjunction)}}, not "{{value}}".',

  "party.near":
    'No party is called "{{typed}}". Did you mean {{ids, list(type: disjunction)}}? To use it as a topic, put a colon before it.',
  "party.unknown":
    'No party is called "{{typed}}". There are {{ids, list}}; `list` shows them all. To use it as a topic, put a colon before it.',
  "persona.near":
    'No persona is called "{{typed}}". Did you mean {{names, list(type: disjunction)}}? To make one up, put its name in double quotes.',
  "persona.unknown":
    'No persona is called "{{typed}}". `list` shows who there is. To make one up, put its name in double quotes.',
  "persona.unnamed": 'Put a name or a description between the quotes, such as "a tired CFO".',
  "persona.impostor":
    "{{name}} is the name of someone in this room, so a persona cannot take it. Choose another.",

  "open.tooMany": "A cast holds at most {{most}} personas. Name fewer.",
  "open.nobody":
    "{{party}} has nobody in it, since no file defines {{names, list}}. Add them, or choose another party.",
  "open.unknownFormat":
    '{{party}} asks for the format "{{format}}". Set its format to {{formats, list(type: disjunction)}}.',
  "open.needsModel":
    "That needs a model, and only the offline voice is here. Run `partyline setup` in the folder where Partyline runs.",
  "open.modelRefused":
    "The model {{model}} is not allowed here. The operator can add it to PARTY_ALLOWED_MODELS.",
  "open.needsTopic":
    "Give the party something to talk about: a topic or a file. An empty diff gives it nothing.",
  "open.formField": "What shall they talk about?",

  "opener.names": "{{names, list}}.",
  "opener.namesAndOpenCast": "{{names, list}}, and whoever the talk calls for.",
  "opener.openCast": "whoever the talk calls for.",
  "opener.onePersona": "This is an AI persona.",
  "opener.personas": "These are AI personas.",
  "opener.memoryOn": "Memory on.",
  "opener.memoryOff": "Memory off: they know only this channel's facts and decisions.",
  "opener.channelMemoryOff": "Memory off in this channel.",
  "opener.offline":
    "**Offline voice:** no model is connected, so each persona only asks the questions on its card and gives no verdict. To connect one, run `partyline setup` in the folder where Partyline runs.",
  "opener.unresolved": "Not seated, since no file defines them: {{names, list}}.",
  "opener.separateMinds": "One mind tends to agree with itself: `mode subagent` suits this party better.",
  "opener.askTopic": "What shall we talk about? Reply in this thread.",

  "mode.about": "change who does the thinking",
  "mode.session": "Mode `session`: one mind voices them all.",
  "mode.subagent": "Mode `subagent`: each thinks apart.",
  "mode.auto": "Mode `auto`: one mind for banter, separate minds for decisions.",
  "mode.agent-team": "Mode `agent-team`: they answer each other.",
  "mode.unknown": "The modes are {{modes, list}}.",
  "mode.notServed": "The provider cannot serve `{{mode}}`.",

  "takes.party": "PARTY",
  "takes.name": "NAME",
  "help.takes": "[all]",
  "help.about": "what Partyline can do",
  "help.heading": "{{title}}, such as `{{example}}`",
  "help.group.start": "Getting started",
  "help.group.room": "In a room",
  "help.group.memory": "Memory",
  "help.group.parties": "Keeping and sharing parties",
  "help.group.channel": "Settings",
  "help.inRoom":
    "Just write here. `@{{name}} take that apart` asks one persona, and `//` starts an aside that they do not hear.",
  "help.more": "Put `@Party` before a command. `help all` lists every one.",
  "help.ended":
    "This room has ended. `@{{name}} one more thing` reopens it, `@Party records` lists this channel's records, and `@Party help all` every command.",
  "help.endedWithoutCast":
    "This room has ended. **Reopen** on its opener carries on, and `@Party help all` lists every command.",
  "help.text": `**Partyline** puts a cast of AI personas in a thread, to disagree with you and with each other.
- \`/party monolith or services?\` opens a room with this channel's party, and \`/party {{party}} …\` with another.
- In the thread, just talk. \`@{{name}} …\` asks one persona, and \`//\` starts an aside that they do not hear.
- \`@Party switch PARTY\`, \`summon NAME\`, \`more\` and \`stop\` steer the room, and \`@Party end\` posts the record.
- \`list\` shows the parties, and \`help all\` every command.`,

  "list.about": "the parties",
  "list.default": "(default)",
  "list.openCast": "open cast",
  "list.nobody": "nobody",
  "list.notFound": "(not found: {{names, list}})",
  "list.more": "…and {{count}} more, which `partyline parties` lists.",
  "list.onCall": "Also on call: {{names, list}}.",
  "list.broken_one":
    "{{count, number}} party file could not be read in full; `partyline parties --check` says why.",
  "list.broken_other":
    "{{count, number}} party files could not be read in full; `partyline parties --check` says why.",

  "who.about": "who is in the room, and in which mode",
  "who.noRoom": "No room is open here. This channel's party:",
  "who.quiet": "Quiet.",
  "who.ended": "The room has ended.",

  "usage.about": "what was spent, and what the cache saved",
  "usage.ofCap": "{{spent}} of {{cap}}",
  "usage.tokens_one": "{{count, number}} token",
  "usage.tokens_other": "{{count, number}} tokens",
  "usage.tokensOfCap_one": "{{count, number}} token of {{cap, number}}",
  "usage.tokensOfCap_other": "{{count, number}} tokens of {{cap, number}}",
  "usage.withUnpriced": "{{dollars}}, and {{tokens}} on models with no known price",
  "usage.room_one": "This room: {{spend}}, in {{count, number}} call.",
  "usage.room_other": "This room: {{spend}}, in {{count, number}} calls.",
  "usage.cache_one": "The cache saved {{dollars}} on {{count, number}} token.",
  "usage.cache_other": "The cache saved {{dollars}} on {{count, number}} tokens.",
  "usage.person": "You today, in every channel: {{spend}}.",
  "usage.channel": "This channel today: {{spend}}.",
  "usage.month": "Everywhere this month: {{spend}}.",

  "records.about": "this channel's past records",
  "records.more": "…and {{count}} older ones.",
  "records.none": "No records yet. A room leaves one when it ends.",
  threadLink: "([thread]({{link}}))",

  "switch.about": "bring a new cast that has heard everything",
  "switch.unnamed": "Name a party to switch to, such as `switch anti-consensus-club`. `list` shows them.",
  "summon.about": "add a persona, by name or title",
  "summon.unnamed": "Name a persona to summon, such as `summon Winston`.",
  "summon.alreadyHere": "{{names, list}}: already here.",
  "summon.joins_one": "{{names, list}} joins the room.",
  "summon.joins_other": "{{names, list}} join the room.",
  "dismiss.about": "let a persona go",
  "dismiss.notHere": "Name someone who is here: {{names, list(type: disjunction)}}.",
  "dismiss.last": "That would leave nobody. Summon someone else first, or say `end`.",
  "dismiss.leaves_one": "{{names, list}} leaves the room.",
  "dismiss.leaves_other": "{{names, list}} leave the room.",

  "more.about": "another round",
  "more.noTopic": "There is no topic yet. Write one in this thread.",
  "tryAgain.tooLate": "The talk has moved on since then. Ask again in your own words.",
  "next.about": "move a {{formats, list(type: disjunction)}} to its next phase",
  "stop.about": "drop what is in flight",
  "stop.done": "Stopped. Write something, or say `more`, to go on.",
  "quiet.about": "personas speak only when addressed",
  "quiet.done": "Quiet: the personas will speak only when addressed. `resume` undoes it.",
  "resume.about": "undo quiet",
  "resume.done": "The personas will join in again.",
  "end.about": "wrap up with the record and the keepsake",

  "memory.about": "see what this channel remembers, or switch that on or off",
  "memory.moderatorAction": "switch memory on or off",
  "memory.isOff": "Memory is off in this channel. A moderator can turn it on with `memory on`.",
  "memory.turnedOn": "Memory is on in this channel.",
  "memory.turnedOff":
    "Memory is off in this channel: nothing is kept or used. `forget all` erases what is there.",
  "memory.offHere": "Memory is off here.",
  "memory.empty": "This channel remembers nothing yet.",
  "memory.count_one": "This channel remembers {{count, number}} entry; `forget ID` erases one.",
  "memory.count_other": "This channel remembers {{count, number}} entries; `forget ID` erases one.",
  "memory.newest": "These are the newest {{count}}; the file has them all.",
  "memory.entryDone": "{{type}}, done",
  "memory.entryBy": "by {{name}}",
  "memory.entryIn": "in {{party}}",
  "remember.takes": "TEXT",
  "remember.about": "keep a fact for every party in this channel",
  "remember.empty": "Say what to remember, such as `remember we deploy on Tuesdays`.",
  "remember.done": "Remembered as `{{id}}`. `forget {{id}}` erases it.",
  "forget.takes": "ID|all",
  "forget.about": "erase from this channel's memory",
  "forget.moderatorAction": "erase all of a channel's memory",
  "forget.unnamed": "Say which entry to forget, such as `forget 3`. `memory` lists them.",
  "forget.unknown": "This channel has no entry {{ids, list(type: disjunction)}}. `memory` lists them.",
  "forget.empty": "This channel remembers nothing.",
  "forget.all_one": "Forgotten: all {{count, number}} entry.",
  "forget.all_other": "Forgotten: all {{count, number}} entries.",
  "forget.done": "Forgotten:",

  "keep.nobody": "Nobody here was made up in this room, so there is no one to keep.",
  "keep.already": "They are kept already.",
  "keep.done": "Kept for this channel: {{names, list}}.",
  "keep.nameTaken": "Not kept, since the name already calls a persona: {{names, list}}.",
  "keep.callThem": "Call them by name.",
  "keep.comeBack": "They come back with {{party}}.",
  "keep.bringAlong": "`{{party}} + {{name}}` brings one along.",
  "keep.asParty": "They are the party `{{party}}`.",

  "owner.notFromHere": "The workspace's parties can be changed only from one of its own channels.",
  "owner.everyone": "{{name}} is everyone's, so only a moderator can change it.",
  "owner.someoneElse": "{{maker}} made {{name}}, so only they or a moderator can change it.",

  "import.takes": "[for the workspace|for me]",
  "import.about": "add the attached party file, Character Card or memlog",
  "import.noFile":
    "Attach a file to `import`: a party (.toml), a Character Card (.json or .png) or a memlog (.md).",
  "import.tooMany": "Import at most {{most}} files at a time.",
  "import.failed": "{{file}} was not imported. {{cause}}",
  "import.more": "{{count}} more",
  "import.atLine": "Line {{line}}: {{problem}}",
  "import.hostsName": "{{name}} is the host's name: give that persona another.",
  "import.tryForMe": "`import for me` adds the whole file just for you.",
  "import.done.channel": "Imported {{file}} for this channel:",
  "import.done.workspace": "Imported {{file}} for the workspace:",
  "import.done.me": "Imported {{file}} just for you:",
  "import.persona": "{{label}} (call with `@{{name}}`)",
  "import.replacing": "{{added}}, in place of {{old}}",
  "import.openCast": "an open cast",
  "import.nobody": "nobody yet",

  "memlog.channelOnly": "A memlog goes into this channel's memory only: say just `import`.",
  "memlog.noHeader": "It is not a memlog, which opens with a header between `---` lines.",
  "memlog.noneInProject": "No BMAD project here keeps a memlog for {{party}}. Attach the file to `import`.",
  "memlog.empty": "The memlog has no entries: each is a line that starts with `- `.",
  "memlog.tooLong": "It has over {{most, number}} entries: keep the newest.",
  "memlog.imported_one": "Imported {{count, number}} entry into this channel's memory.",
  "memlog.imported_other": "Imported {{count, number}} entries into this channel's memory.",
  "memlog.importedFor_one": "Imported {{count, number}} entry into this channel's memory, for {{party}}.",
  "memlog.importedFor_other": "Imported {{count, number}} entries into this channel's memory, for {{party}}.",
  "memlog.importedSomeFor":
    "Imported {{count, number}} entries into this channel's memory, {{some}} of them for {{party}}.",
  "memlog.known": "It had the other {{count}} already.",
  "memlog.cut_one": "{{count, number}} entry was cut to {{length, number}} characters.",
  "memlog.cut_other": "{{count, number}} entries were cut to {{length, number}} characters.",
  "memlog.partyMemoryOff": "That party has memory off: `edit {{party}}` turns it on.",

  "export.takes": "PARTY|memory",
  "export.about": "a party as a TOML file, or this channel's memory as a memlog",
  "export.unnamed": "Name a party to export, or say `export memory`. `list` shows the parties.",
  "export.party_one": "{{party}}, with {{count, number}} persona.",
  "export.party_other": "{{party}}, with {{count, number}} personas.",
  "export.channelEmpty": "This channel remembers nothing yet, so there is nothing to export.",
  "export.partyEmpty": "{{party}} remembers nothing yet, so there is nothing to export.",
  "export.channelMemory_one": "This channel remembers {{count, number}} entry.",
  "export.channelMemory_other": "This channel remembers {{count, number}} entries.",
  "export.partyMemory_one": "{{party}} remembers {{count, number}} entry.",
  "export.partyMemory_other": "{{party}} remembers {{count, number}} entries.",
  "export.forBmad": "BMAD reads this file as `.memlog.md`.",

  "delete.about": "remove a party or persona that was saved in chat",
  "delete.unnamed": "Name the party to delete. `list` shows them.",
  "delete.notSaved":
    "{{name}} is built in, or part of a file or a party, so there is nothing saved here to delete.",
  "delete.notYours": "{{maker}} made {{name}}, so only they or a moderator can delete it.",
  "delete.ask.channel": "Delete **{{name}}**, saved for this channel?",
  "delete.ask.workspace": "Delete **{{name}}**, saved for the workspace?",
  "delete.ask.me": "Delete **{{name}}**, saved just for you?",
  "delete.final": "It cannot be undone.",
  "delete.exportFirst": "It cannot be undone; `export {{id}}` gives a copy first.",
  "delete.inShell": "To go ahead, run `partyline ask {{command}}`.",
  "delete.button": "Delete",
  "delete.changed": "That has been changed or deleted since. Say `delete` with its name again.",
  "delete.done": "Deleted {{name}}.",
  "delete.inChannel":
    "{{name}} is saved for the whole channel: delete it there, outside this private thread.",

  "settings.takes": "[NAME VALUE]",
  "settings.about": "this channel's party, mode, language, repository and standing rules",
  "settings.moderatorAction": "change this channel's settings",
  "settings.howTo":
    "Change one with `settings party PARTY`, `settings mode MODE`, `settings language LANGUAGE`, `settings document-language LANGUAGE`, `settings repo NAME`, `settings rule TEXT` or `settings remove rule N`; `default` as the value undoes it. `settings mentions on` has the platform complete personas' names.",
  "settings.party": "Party: {{party}}",
  "settings.mode": "Mode: {{mode}}",
  "settings.noMode": "Mode: each party's own",
  "settings.language": "Language: {{language}}",
  "settings.untranslated":
    "The personas and records use it. My own lines are in English, and can also be in {{languages, list(type: disjunction)}}.",
  "settings.noLanguage": "Language: the one that people write in",
  "settings.documentLanguage": "Document language: {{language}}",
  "settings.noDocumentLanguage": "Document language: the same",
  "settings.rule": "Rule {{number}}: {{rule}}",
  "settings.repository": "Repository: {{name}}",
  "settings.linked":
    "This channel is linked to {{name}}. Reviews of a pasted diff read it, and so does a persona that anyone here addresses.",
  "settings.unlinked": "This channel is linked to no repository.",
  "settings.unknownRepository":
    "That repository is not listed. Choose {{names, list(type: disjunction)}}, or have the operator add it to PARTY_AUDIT_REPOS.",
  "settings.noRepositories": "No repository is listed. The operator can add one to PARTY_AUDIT_REPOS.",
  "settings.repositoryShared":
    "Another organisation reads this channel. To link a repository, the operator must add {{channel}} to PARTY_SHARED_CHANNELS.",
  "settings.badLanguage": "Name one language, such as `settings language German`.",
  "settings.unknownRule": "There is no rule {{number}}. `settings` numbers them.",
  "settings.tooManyRules":
    "A channel holds {{most}} rules of {{length}} characters each. Shorten this one, or remove another.",
  "settings.privateThread":
    "Settings are the whole channel's, and all there can read them. Change them in the channel.",
  "settings.saved": "Saved, for the rooms that open from now on.",
  "mentions.direct": "Say that in a channel: it changes the whole workspace.",
  "mentions.already": "Names are completed here already.",
  "mentions.onlyOn": "Say `settings mentions on`. To undo it, delete the personas' roles or user groups.",
  "mentions.done": "Typing @ now offers {{names, list}}. They notify nobody.",
  "off.about": "silence the bot in this channel",
  "off.moderatorAction": "turn Partyline off here",
  "off.done": "Partyline is off in this channel, and its open rooms have ended. `on` brings it back.",
  "on.about": "undo off",
  "on.moderatorAction": "turn Partyline on here",
  "on.done": "Partyline is on in this channel.",
});
