import { catalogue } from "../../base/catalogue.ts";

export const t = catalogue("web", {
  failed: "That failed: the terminal that runs Partyline says why.",

  otherSite: "The web room answers only its own page: open the printed address.",
  needsToken: "Open the whole address that Partyline printed when it started.",

  needsScript: "The web room needs JavaScript. Turn it on, or use partyline ask in a terminal.",

  unnamedOwner: "Guest",
  firstChannelStays: "The first channel stays: delete its threads instead.",
  channelExists: "There is already a channel called {{name}}: choose another name.",

  fileTooLarge: "{{name}} is too large: send a smaller file.",
  fileDeleted: "{{name}} was deleted: send it again.",

  gone: "The thread or its channel was deleted.",

  threadDeleted: "That thread was deleted: write in the channel instead.",
  messageDeleted: "That message was deleted: write a new one.",
  notAuthor: "Only its author can edit a message.",
  emptyMessage: "The message is empty: write or attach something.",

  filesTooLarge: "One message takes {{megabytes}} MB of files: send fewer or smaller ones.",
  badId: "That is not an id: reload the page.",
  noText: "The request has no text: send it as a string.",
  noName: "The request has no name: send it as a string.",
  emptyName: "The name is empty: write one.",
  emptyEdit: "The message is empty: delete it instead.",
  textTooLong: "A message takes {{kilobytes}} kB of text: attach the rest as a file.",
  nameTooLong: "A name takes {{most}} characters: shorten it.",
  tooManyFiles: "One message takes {{most}} files: send the rest in another.",
  noLength: "The request has no length: send it with Content-Length.",
  notJson: "The request cannot be read: send it as JSON.",
  "missing.channel": "That channel is no longer here: pick another.",
  "missing.thread": "That thread is no longer here: pick another.",
  "missing.file": "That file is no longer here: pick another.",
  "missing.record": "That record is no longer here: pick another.",
});
