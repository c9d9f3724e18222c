import { catalogue } from "../../base/catalogue.ts";

export const t = catalogue("schedule", {
  helpTitle: "Schedules",
  kept: "schedules",
  "schedule.takes": "PARTY WHEN [: topic]",
  "schedule.about": "a party that meets here regularly",
  "schedules.about": "the standing parties of this channel",
  "id.takes": "ID",
  counted_one: "{{count, number}} schedule",
  counted_other: "{{count, number}} schedules",
  "unschedule.about": "end a schedule",
  "pause.about": "stop a schedule for now",
  "unpause.about": "start it again",
  "run.about": "have a scheduled party meet now",

  needsChannel: "A standing party meets in a channel of the running bot. Schedule it there.",
  needsModel:
    "It takes a model to read the channel for a topic. Put a topic after a colon, or connect a model.",
  topicTooLong: "A schedule's topic holds {{most, number}} characters. Shorten it.",
  channelFull: "A channel holds {{most}} schedules. `unschedule ID` makes room.",
  which: "Which schedule? `schedules` lists this channel's, each with its number.",
  notYours: "change someone else's schedule",
  operatorsOwn: "The operator's file declares this one. Remove it there, or `pause {{id}}`.",
  ended: "Schedule {{id}} has ended.",
  paused: "Schedule {{id}} is paused. `unpause {{id}}` starts it again.",
  unpaused: "Schedule {{id}} meets next on {{time}} ({{zone}}).",
  meetsNow: "Schedule {{id}} meets now. Its regular times stay as they are.",

  "made.heading": "**Schedule {{id}}**, set by {{name}}: **{{party}}** meets here {{when}} ({{zone}}).",
  "made.paused": "It is paused: `unpause {{id}}` starts it again.",
  "made.next": "Next: {{times}}.",
  "made.reads":
    "Each time it will read this channel's messages, public threads and recorded decisions since it last met, and take up what was agreed with the least challenge. It tells whoever made it, and keeps only the messages around it.",
  "made.topic": "Topic: {{topic}}",
  "made.doesNotRead":
    "It knows this channel's recorded decisions, but will not read its messages: it does that when it has no topic.",
  "made.remembers": "It remembers its meetings here.",
  "made.memoryOff": "Memory is off in this channel, so it may repeat itself.",
  "made.controls": "`run {{id}}` meets now, `pause {{id}}` takes a break and `unschedule {{id}}` ends it.",

  "list.none": "Nothing is scheduled here. Try `schedule anti-consensus-club every Friday at 10:00`.",
  "list.paused": "paused",
  "list.next": "next on {{time}}",
  "list.reads": "reads the channel",
  "list.topic": '"{{topic}}"',
  "list.setBy": "set by {{name}}",
  "list.setByOperator": "set by the operator",

  "opener.schedule": "Schedule {{id}}, {{when}}.",
  "opener.extra": "This is an extra meeting, on request.",
  "opener.late": "This meeting was due on {{time}}.",
  "opener.topic": "**Topic:** {{topic}}",
  "opener.agreement": "**Agreed with the least challenge** ({{source}}):",
  "opener.unread_one": "The oldest {{count, number}} message did not fit and went unread.",
  "opener.unread_other": "The oldest {{count, number}} messages did not fit and went unread.",
  recordedFor: "recorded for {{name}}, {{day}}",
  recordedForSomeone: "recorded for someone, {{day}}",
  invitation:
    "{{party}} is taking a second look at this, which came from you. If it is missing a reason, say so here.",
  nothingNew: "{{party}} found no new agreement to question here, so it is not meeting this time.",
  failed: "Schedule {{id}} could not meet. {{reason}}",

  "paused.noParty": "Schedule {{id}} is paused: there is no party called `{{party}}` any more.",
  "paused.notAllowed": "Schedule {{id}} is paused: {{name}}, who set it, may no longer use Partyline here.",
  "paused.noModel":
    "Schedule {{id}} is paused: it has no topic, and it takes a model to read the channel for one.",
  "paused.unjoined": "Schedule {{id}} is paused: nobody joined the last three meetings of {{party}}.",
  "paused.quiet": "Schedule {{id}} is paused: {{party}} found nothing to take up {{times}} times running.",
  "paused.howToStart": "`unpause {{id}}` starts it again.",
  "paused.button": "Unpause",
  "paused.crashed":
    "Schedule {{id}} is paused, because Partyline crashed repeatedly while opening its meeting. `unpause {{id}}` tries again.",

  "when.unreadable": 'I cannot read "{{words}}" as a time that repeats.',
  "when.missing": "When shall it meet?",
  "when.examples":
    "Write it like `every Friday at 10:00`, `weekdays at 9am`, `every other Monday at 14:00`, `monthly on the 1st at 10:00` or five-field cron.",
  "when.byCron": "by `{{cron}}`",
  "when.badCron": "That cron line cannot be read ({{cause}}). Write it like `0 10 * * 5`.",
  "when.never": "`{{cron}}` never comes. Check its day and month.",
  "when.twiceOrHalf": "Is that twice as often or half as often? Say `every other Friday`, or name two days.",
  "when.needsTime": "At what time of day? Say it again like `{{example}}`.",
  "when.needsDay": "On which day? Say it again like `{{example}}`.",
  "when.needsDayOfMonth":
    "On which day of the month? Say it again like `monthly on the 1st at 10:00` or `monthly on the last Friday at 10:00`.",
  "when.notEveryMonth":
    "Not every month has that day. Name an earlier one, or say `the last day` or `the last Friday`.",

  "every.day": "every day at {{time}}",
  "every.week": "every {{days}} at {{time}}",
  "every.other": "every other {{days}} at {{time}}",
  "every.otherWeek": "every other week on {{days}} at {{time}}",
  "every.workingDay": "weekday",
  "every.date": "monthly on day {{date}} at {{time}}",
  "every.lastDay": "monthly on the last day at {{time}}",
  "every.first": "monthly on the first {{day}} at {{time}}",
  "every.second": "monthly on the second {{day}} at {{time}}",
  "every.third": "monthly on the third {{day}} at {{time}}",
  "every.fourth": "monthly on the fourth {{day}} at {{time}}",
  "every.last": "monthly on the last {{day}} at {{time}}",
});
