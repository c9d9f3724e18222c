import { catalogue } from "../../base/catalogue.ts";

export const t = catalogue("discord", {
  aboutCommand: "Talk something over with a cast of AI personas",
  aboutText: "A party, a topic or a command such as help",
  aboutFile: "A diff, a document or an image for them to read",
  formLimit: "Up to {{most, number}} characters.",

  tooManyRoles: "This server has as many roles as Discord allows: delete some under Server Settings > Roles.",
  tooManyChannelWebhooks:
    "This channel has all its 15 webhooks and I need one: delete one under Edit Channel > Integrations.",
  tooManyServerWebhooks:
    "This server has all its 1,000 webhooks: delete one under Server Settings > Integrations.",
  fileTooLarge: "The file is larger than this server allows: `partyline data export` can still write it out.",
  noDirectMessages:
    "That person does not accept direct messages from me: they can allow them in their privacy settings.",
  noThreads: "This kind of channel has no threads: call me in a text channel.",
  tooManyThreads: "This server has as many active threads as Discord allows: close some.",
  autoMod:
    "This server's AutoMod blocked a post: a moderator can see the rule under Server Settings > AutoMod.",
  harmfulLink: "Discord blocked a post for a link that it takes to be harmful: ask again without the link.",
  deleted: "That thread or channel has been deleted.",
  notConnected: "Discord is not connected yet.",
  slowDown: "Discord asked me to slow down.",
  unreachable: "Discord cannot be reached: check the network and DISCORD_API_URL.",
  unclear: "Discord gave no clear answer: see https://discordstatus.com.",
  locked: "That thread is locked.",
  refused: "Discord refused a request (status {{status}}, code {{code}}): run `partyline doctor`.",

  "permission.ViewChannel": "View Channel",
  "permission.SendMessages": "Send Messages",
  "permission.SendMessagesInThreads": "Send Messages in Threads",
  "permission.CreatePublicThreads": "Create Public Threads",
  "permission.AttachFiles": "Attach Files",
  "permission.ReadMessageHistory": "Read Message History",
  "permission.ManageWebhooks": "Manage Webhooks",
  needPermissions:
    "I need {{names, list}} in this channel: a moderator can allow that for my role under Edit Channel > Permissions.",

  needManageRoles:
    "I need Manage Roles for that: an admin can allow it for my role under Server Settings > Roles.",

  webhookDeleted: "Something keeps deleting my webhook: exempt me in your moderation bot.",

  fileElsewhere: "{{name}} is not stored on Discord: attach the file itself.",
  fileUnavailable: "Discord would not hand over {{name}}: attach it again.",

  unnamedPersona: "Persona",

  answered: "The message that this answers",
  answeredGone: "It is deleted, or Discord did not send it: paste its text.",
  unknownChannel: "channel",
  unknownRole: "role",
  unknownPerson: "someone",
});
