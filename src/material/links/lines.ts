import { catalogue } from "../../base/catalogue.ts";

export const t = catalogue("links", {
  unread: "{{link}} was not read. {{reason}}",

  // Why.
  off: "Reading links is turned off here (PARTY_LINKS): paste the text or attach it.",
  tooMany: "Only {{most}} links of a message are read: send it in another.",
  private:
    "Its address is not public: paste the text or attach it, or have the operator add {{host}} to PARTY_LINK_HOSTS.",
  sharedChannel:
    "Its address is not public, and another organisation reads this channel. The operator can allow it in PARTY_SHARED_CHANNELS.",
  password: "It holds a name or a password, which are never sent: paste the text or attach it.",
  signIn: "It asks for a sign-in: download it and attach the file, or paste the text.",
  forbidden:
    "The site turned us away, or wants a sign-in: download it and attach the file, or paste the text.",
  status: "The site answered {{status}}: check the address, or paste the text.",
  unreachable: "The site could not be reached: check the address, or paste the text.",
  redirects: "It redirects too often, or away from the web: paste the text or attach it.",
  tooSlow: "It took more than {{seconds}} seconds: paste the text or attach it.",
  tooLarge: "It is over the limit of {{megabytes}} MB: send a smaller part.",
  unparsable: "No text could be taken from it: paste the part that matters.",
  noText: "It has no text, or shows it only with JavaScript: paste the text, or attach it as a PDF.",
  notADiff: "The site sent a page in place of the code: attach the diff.",
  notAFile: "GitHub sent no file for it, as for a folder or a file over 1 MB: attach it.",
  firstPage: "[Only the first {{most}} comments and files are shown.]",
  elsewhere: "Only messages in this channel are read, and none in a private thread: forward it here.",
  noMessage: "That message is deleted, is an aside or is the host's own: paste the text.",
  threadTooLong:
    "Of the thread at {{link}}, only the nearest {{most}} messages and {{files}} files were read.",
});
