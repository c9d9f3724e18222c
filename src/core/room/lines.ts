import { catalogue } from "../../base/catalogue.ts";

export const t = catalogue("room", {
  slowDown:
    "{{person}}, that is more than {{most}} requests in a minute, so for the rest of it the personas only listen and commands are not carried out. Ask again then. The operator sets this with PARTY_RATE_LIMIT.",
  outsidersCame:
    "This channel is now shared with another organisation, and this room may hold your files and parties from before. Say `end` for its record, and start a new thread. The operator can allow it in PARTY_SHARED_CHANNELS.",
  senderMayNotCall: "Its sender may not call on the model just now.",
  copyOfAside: "It is an aside, which the personas never hear.",
  unknownPersona: "No persona is called {{name}}. Here: {{personas, list}}.",
  "unknownPersona.noCast": "No persona is called {{name}}. Here: nobody yet.",
  couldNotAnswer: "{{names, list}} could not answer. {{cause}}",
  topicAsked: "{{name}}: {{words}}",
  "state.stoppedBy": "Stopped by {{name}}.",
  "state.endedBy": "Ended by {{name}}.",
  "state.ended": "Ended.",
  "state.askedAgain": "Asked again.",
  tryAgain: "Try again",
  walkedOn: "{{persona}} walked on and said: {{words}}",
  "newcomers.offer": "New here: {{personas, list}}. Keep them for this channel?",
  "newcomers.keep": "Keep them",
  "paused.raised":
    "{{cause}}. The personas pause, and go on if {{setting}} is raised. Whatever needs no model still works. `@Party end` writes the record.",
  "paused.day":
    "{{cause}}. The personas pause, and go on at midnight UTC, or sooner if {{setting}} is raised. Whatever needs no model still works.",
  "paused.month":
    "{{cause}}. The personas pause, and go on at the 1st (UTC), or sooner if {{setting}} is raised. Whatever needs no model still works.",
  "paused.own.raised":
    "{{cause}}. What they asked for goes on if {{setting}} is raised. Anyone else can carry on here, as with `@Party more`.",
  "paused.own.day":
    "{{cause}}. What they asked for goes on at midnight UTC, or sooner if {{setting}} is raised. Anyone else can carry on here, as with `@Party more`.",
  "paused.record.raised": "{{cause}}. The record will be written if {{setting}} is raised.",
  "paused.record.day":
    "{{cause}}. The record will be written at midnight UTC, or sooner if {{setting}} is raised.",
  "paused.record.month":
    "{{cause}}. The record will be written at the 1st (UTC), or sooner if {{setting}} is raised.",
  "paused.record.byAnother": "Anyone else can say `@Party end` to have it now.",
  "setAside.room":
    "This room is set aside, because Partyline crashed repeatedly while working on it. What was said is kept, and you can still edit or delete it.\n`@Party end` posts the record, without the room's files. To carry on, open a new room with less material.",
  "setAside.message":
    "A message here is set aside, because Partyline crashed repeatedly while taking it in. Nobody has heard it: send it again, with fewer or smaller files.",
  "setAside.change":
    "An edit or deletion here is set aside, because Partyline crashed repeatedly while taking it in. Partyline still holds the old words: the operator can remove them with `partyline data erase`.",
});
