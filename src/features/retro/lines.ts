import { catalogue } from "../../base/catalogue.ts";

export const t = catalogue("retro", {
  helpTitle: "Retros",
  name: "Retro",
  shortcut: "Run a retro",
  facilitator: "The facilitator",
  noFacilitator: "No file defines the persona `facilitator`. Restore parties/specialists.toml.",
  needsNotes: "Give the retro its notes: as the topic or with --file, one to a line.",
  noRetro: "There is no retro here. `@Party retro` starts one.",
  underWay: "A retro is under way here, and its notes would be lost. Say `@Party end` first.",
  notes_one: "{{count, number}} note",
  notes_other: "{{count, number}} notes",
  themes_one: "{{count, number}} theme",
  themes_other: "{{count, number}} themes",
  votes_one: "{{count, number}} vote",
  votes_other: "{{count, number}} votes",

  "retro.takes": "[TEMPLATE] [topic] [until WHEN]",
  "retro.about": "a retrospective; in a thread, on what was said there",
  "deadline.takes": "WHEN",
  "deadline.about": "in a retro, when writing or voting closes",
  "vote.takes": "THEME",
  "vote.about": "in a retro, give or take back your vote for a theme",

  "welcome.stillOpen": "**Still open from last time**",
  "welcome.moreOpen": "`@Party actions` lists all {{total}}.",
  "welcome.unattended_one": "I have {{count, number}} note to work from.",
  "welcome.unattended_other": "I have {{count, number}} notes to work from.",
  "welcome.read_one":
    "I have read what is already here, which makes {{count, number}} note. Add what is missing in this thread.",
  "welcome.read_other":
    "I have read what is already here, which makes {{count, number}} notes. Add what is missing in this thread.",
  "welcome.write": "Write in this thread, one point to a message.",
  "welcome.rules":
    "Anonymous notes stay hidden until writing closes, and nothing records who sent them. This is about how we work, not about who is at fault.",
  "welcome.quietUntil": "I will keep quiet until **{{until}}**, or until someone closes writing.",
  "welcome.quiet":
    "I will keep quiet until someone closes writing. `@Party deadline Friday 17:00` sets a time for that.",
  "welcome.doneButton": "{{id}} is done",

  "writing.closeButton": "Close writing",
  "writing.closesOn": "Writing closes on {{time}}.",
  "writing.closed": "This retro's writing is closed. You can still say it in the thread.",
  "writing.personasWait": "The personas speak once writing has closed. `@Party next` closes it.",
  "writing.staysOpen": "There are no notes yet, so writing stays open. Write one here, or say `@Party end`.",
  "writing.noNotes": "There are no notes. Give them as the topic or in a file, one to a line.",
  "deadline.needsTime": "At what time of day? Say it again like `{{words}} 17:00`.",

  "anonymous.button": "Anonymous note",
  "anonymous.notNow": "This retro takes no notes now.",
  "anonymous.tooLong": "A note holds {{most, number}} characters. Send it as several.",
  "anonymous.full": "This retro holds {{most}} anonymous notes already. Write yours in the thread.",
  "anonymous.empty": "The note was empty. Press **Anonymous note** and write in the form.",
  "anonymous.typed":
    "That message shows your name, so it is an ordinary note. The button takes anonymous ones.",
  "anonymous.taken": "Your note is in, with nothing to say that it is yours. It appears when writing closes.",
  "anonymous.heading_one": "**{{count, number}} anonymous note**",
  "anonymous.heading_other": "**{{count, number}} anonymous notes**, shuffled",

  "themes.heading": "Writing is closed: {{notes}} in {{themes}}.",
  "themes.inFile": "The file has them all.",
  "themes.byWords": "They are grouped by the words that they share, and not by meaning. {{reason}}",
  "themes.noModel": "No model is connected.",
  "themes.noneFound": "The model found no themes.",
  "themes.rest": "Other notes",
  "themes.deleted": "Deleted notes",
  "themes.ungrouped": "Not grouped",

  "voting.how":
    "Vote for each theme that you want to talk about. Press again to take a vote back. The counts are shown when voting closes.",
  "voting.closeButton": "Close voting",
  "voting.closesOn": "Voting closes on {{time}}.",
  "voting.notYet": "Voting starts once writing has closed. `@Party next` closes it.",
  "voting.closed": "This retro's voting is closed. You can still say it in the thread.",
  "voting.personasWait": "The personas speak once voting has closed. `@Party next` closes it.",
  "voting.noTheme": "There is no theme {{number}}. They run from 1 to {{last}}.",
  "voting.yours": "You are voting for {{themes, list}}.",
  "voting.noneOfYours": "You have no votes in.",
  "voting.nobody": "Nobody voted, so we take the themes with the most notes.",
  "voting.result": "Voting is closed. We take these:",

  "probing.invitation":
    "Talk it over here; the personas reply when you name them. When the talk is done, or has paused for a while, I will propose action items from it.",
  "probing.closeButton": "Propose actions",
  "probing.closed": "This retro's probing is closed. You can still say it in the thread.",

  "proposals.unattended": "**Proposed action items**, which nobody has taken yet",
  "proposals.heading": "**What will we change?**",
  "proposals.how":
    "These are only proposals. One becomes an action item when someone takes it and names a date; or add your own.",
  "proposals.none": "Add an action item: one small change that you will own, with a date.",
  "proposals.end": "**End** posts the record.",
  "proposals.takeButton": "I'll take {{number}}",
  "proposals.takeForm": "By when? Such as Friday, or in 2 weeks",
  "proposals.addButton": "Add an action",
  "proposals.addForm": "Such as: fix the alert by Friday",
  "proposals.taken": "{{name}} has already taken that one.",
  "proposals.gone": "That proposal is not there, or went with a changed note. Add it as your own action.",

  "record.actions": "Confirmed action items",
  "record.top": "Top themes",
  "record.untaken": "Proposals that nobody took",
  "record.endedEarly": "The retro ended before its last phase.",
  "record.byWords": "Notes were grouped by the words that they share, and not by meaning.",
  "now.writing": "This retro is taking notes. Add yours, and say `next` when everyone has written.",
  "now.voting": "Voting is open. Press a theme's button or say `vote 2`, and `next` when everyone has voted.",
  "now.probing":
    "Talk the top themes over here; a persona replies if you name it. `next` proposes action items.",
  "now.acting":
    "Take a proposal, or add your own with `action fix the flaky test by Friday`. `end` posts the record.",
});
