import { catalogue } from "../../base/catalogue.ts";

export const t = catalogue("slack", {
  thinking_one: "is thinking…",
  thinking_other: "are thinking…",
  notInChannel: "I am not in this channel: add me with `/invite @Party`, then try again.",
  lacksScopes_one:
    "The Slack app lacks {{scopes, list}}: add it under OAuth & Permissions at api.slack.com/apps, then reinstall the app.",
  lacksScopes_other:
    "The Slack app lacks {{scopes, list}}: add them under OAuth & Permissions at api.slack.com/apps, then reinstall the app.",
  unclear: "Slack gave no clear answer: check the network, and SLACK_API_URL if it is set.",
  unclearWithStatus:
    "Slack gave no clear answer (HTTP {{status}}): check the network, and SLACK_API_URL if it is set.",
  lacksOneOfScopes:
    "The Slack app lacks {{scopes, list(type: disjunction)}}: add it under OAuth & Permissions at api.slack.com/apps, then reinstall the app.",
  lacksUnnamedScope:
    "The Slack app lacks a scope in manifest.yml: add it under OAuth & Permissions at api.slack.com/apps, then reinstall the app.",
  threadDeleted: "That Slack thread has been deleted: use another.",
  needsPaidPlan: "User groups need a paid Slack plan: type the personas' names without them.",
  gone: "That Slack conversation is gone or locked ({{code}}): use another.",
  slowDown: "Slack is limiting our calls: try again in {{seconds}} s.",
  forbidden: "This workspace's rules forbid that ({{code}}): ask a Slack admin to allow it for Party.",
  refused: "Slack refused the request ({{code}}): run `partyline doctor`.",

  othersDirectMessage:
    "I cannot join other people's direct messages: use a channel, or write to me under Apps, Party.",
  send: "Send",
  formLimit: "Up to {{most, number}} characters.",
  formFailed: "Slack did not open the form: press the button again.",

  postUnconfirmed: "Slack took a post and did not say where it went.",
  uploadFailed: "Slack did not take a file: try again.",
  sentDirectly: "I sent you `{{name}}` in a direct message.",

  fileUnavailable: "Slack did not hand over {{name}}: attach it again.",
  fileElsewhere: "{{name}} is kept outside Slack: upload the file itself.",

  unnamedBot: "A bot",
});
