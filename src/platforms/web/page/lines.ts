import { catalogue } from "../../../base/catalogue.ts";

export const t = catalogue("page", {
  thinking_one: "{{names, list}} is thinking…",
  thinking_other: "{{names, list}} are thinking…",
  reconnecting: "Partyline is not running. This page carries on when it is back.",
  needsToken: "This room needs its token",
  goToFirstChannel: "Go to the first one.",
  dismiss: "Dismiss",
  channelGone: "That channel is no longer here.",
  openWholeAddress: "Open the whole address that `partyline start` printed in your terminal.",

  welcomeTitle: "Who should argue about it?",
  changeName: "Change your name",
  topicPlaceholder: "Type a topic to open a room",
  pickParty: "Pick a party",
  pickAnotherParty: "{{name}}: pick another party",
  welcome: "Pick a party of AI personas and give it a topic, a link or a file. They will call you {{name}}.",

  untitledThread: "Thread",
  newChannel: "New channel",
  channelName: "Name (each channel has its own memory)",
  create: "Create",
  yourName: "Your name",
  yourNameLabel: "What the personas call you",
  save: "Save",
  channels: "Channels",
  changeNameOf: "{{name}}: change your name",

  threadDeleted: "This thread was deleted.",
  replyPlaceholder: "Reply, or call one persona with @",
  cancelReply: "Cancel the reply",
  replyingTo: "To {{name}}",

  "delete.thread": "Delete thread",
  "deleteQuestion.thread": "Delete this thread?",
  "delete.channel": "Delete channel",
  "deleteQuestion.channel": "Delete this channel?",
  "deleteWarning.thread": "Its messages are erased for good.",
  "deleteWarning.channel": "Its {{things, list}} are erased for good.",
  "kept.messages": "messages",
  "kept.memory": "memory",
  "kept.records": "records",
  delete: "Delete",
  offlineTitle: "The offline voice",
  offline: "Offline voice",
  offlineAbout:
    "No model is connected. Each persona only asks the questions on its own card that best fit your words, and gives no verdict.",
  memory: "Memory",
  records: "Records",
  offlineFix:
    "For the real thing, put `ANTHROPIC_API_KEY` in `.env` or run `partyline setup`, then start Partyline again.",
  backTo: "Back to #{{channel}}",
  memoryOf: "Memory of #{{channel}}",
  recordsOf: "Records of #{{channel}}",

  "money.soFar": "{{money}} so far",
  "tokens.soFar_one": "{{count, number}} token so far",
  "tokens.soFar_other": "{{count, number}} tokens so far",
  "moneyAndTokens.soFar_one": "{{money}} and {{count, number}} token so far",
  "moneyAndTokens.soFar_other": "{{money}} and {{count, number}} tokens so far",
  "money.today": "{{money}} today",
  "tokens.today_one": "{{count, number}} token today",
  "tokens.today_other": "{{count, number}} tokens today",
  "moneyAndTokens.today_one": "{{money}} and {{count, number}} token today",
  "moneyAndTokens.today_other": "{{money}} and {{count, number}} tokens today",

  memoryOff: "Memory is off here. Turn it on with `/party memory on`",
  memoryAbout: "What personas bring to their next room in this channel. Add to it with `/party remember …`",
  noMemories: "Nothing is remembered yet.",
  forget: "Forget: {{text}}",
  newestMemories: "These are the newest {{shown}} of {{total, number}}.",

  recordsAbout: "A room that ends leaves a record to act on and a keepsake to keep.",
  noRecords: "No room has ended here yet.",

  parties: "Parties",

  dropFiles: "Drop files to attach them",
  attachedFiles: "Attached files",
  attachFiles: "Attach files",
  send: "Send",
  removeFile: "Remove {{name}}",

  completions: "Completions",
  message: "Message",

  aboutHost: "The host: opens, steers and ends rooms",
  aboutCommand: "Open a room, or give a command",

  tooManyFiles: "One message takes {{most}} files and {{megabytes}} MB: send fewer or smaller ones.",

  unreadableFile: "{{name}} cannot be read: attach a file, not a folder.",

  notRunning: "Partyline is not running: start it, and try again.",

  close: "Close",
  formLength: "{{length, number}} of {{most, number}} characters",
  formTooLong: "This holds {{most, number}} characters: shorten it, or send it in parts.",
  cancel: "Cancel",

  announceNote: "Party, only to you: {{text}}",
  newTurns: "New turns",
  announceFile: "{{name}}: attached {{file}}",

  writing: "is writing…",

  showEarlier: "Show earlier messages",
  messages: "Messages",

  notKept: "not kept",
  download: "Download",
  view: "View",
  viewFile: "View {{name}}",
  downloadFile: "Download {{name}}",
  kilobytes: "{{size}} kB",
  megabytes: "{{size}} MB",

  editMessage: "Edit message",
  deleteMessageQuestion: "Delete this message?",
  deleteMessageWarning: "It is erased for good, and so is what the channel remembers from it.",
  deleteMessage: "Delete message",
  openThread: "Open thread",
  edited: "edited",
  replyTo: "Reply to {{name}}",
  messageDeleted: "This message was deleted.",
  replies_one: "{{count, number}} reply",
  replies_other: "{{count, number}} replies",

  onlyYou: "Only you can see this",

  personaTag: "AI",
  hostTag: "Host",
});
