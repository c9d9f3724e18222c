import { catalogue } from "../base/catalogue.ts";

export const t = catalogue("dates", {
  "date.unreadable":
    'I cannot read "{{words}}" as a date. Write it like `Friday`, `15 Jan 17:00`, `2027-01-15` or `in 2 days`.',
  "date.either": 'Is "{{words}}" {{one}} or {{other}}? Say it again with the date.',
  "date.whichMonth": 'Which is the month in "{{words}}"? Write it like `15 Jan` or `2027-01-15`.',
  "date.vague": 'When exactly is "{{words}}"? Write it like `Friday` or `15 Jan 17:00`.',
  "date.passed": "That time on {{day}} has passed. Name a later one.",
  "date.tooFar": "That is more than two years away. Name an earlier date.",

  dayAndTime: "{{day}}, {{time}}",
  "time.two": "Is that {{one}} or {{other}}? Give one time of day, not two.",
  "time.midnight": "Is midnight the start of that day or its end? Say `00:00` or `23:59`.",
  "time.unreadable": '"{{words}}" is no time of day. Write it like `09:30` or `4pm`.',
  "time.amOrPm": "Is that {{time}}am or {{time}}pm? Say it again with one of those.",

  "zone.takes": "[ZONE]",
  "zone.about": "the zone in which your times are read",
  "zone.unreadable":
    'Which time zone is "{{words}}"? Name it by its city, such as `Europe/Berlin` or `America/New_York`, or say `UTC`.',
  "zone.ask": "Which time zone are you in? Tell me once, like `timezone Europe/Berlin`, and I will carry on.",
  "zone.button": "Set my time zone",
  "zone.form": "Your time zone, such as Europe/Berlin",
  "zone.is": "Your time zone is {{zone}}. `timezone Europe/Berlin` sets it.",
  "zone.notKnown": "Your time zone is not known. `timezone Europe/Berlin` sets it.",
  "zone.set": "Your time zone is {{zone}} from now on.",
});
