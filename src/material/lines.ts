import { catalogue } from "../base/catalogue.ts";

export const t = catalogue("material", {
  // Files that people send.
  leftOut: "{{name}} is left out. {{reason}}",
  allLeftOut: "These {{files}} files are left out. {{reason}}",
  tooManyFiles: "Send at most {{most}} files at a time.",
  notFetched: "It could not be fetched: send it again.",
  "overLimit.text": "It is over the limit of {{megabytes}} MB for text: send a smaller part.",
  "overLimit.image": "It is over the limit of {{megabytes}} MB for an image: send a smaller part.",
  "overLimit.pdf": "It is over the limit of {{megabytes}} MB for a PDF: send a smaller part.",
  "overLimit.docx": "It is over the limit of {{megabytes}} MB for a Word document: send a smaller part.",
  "docx.tooLarge": "It holds too much text: send a smaller part.",
  "docx.broken": "It is damaged or has a password: save it again as .docx, without one.",
  "docx.noText": "It holds no text: if it is all pictures, save it as a PDF.",
  empty: "It is empty.",
  unknownKind: "Only text, .docx, PNG, JPEG, GIF, WebP and PDF can be read: save it as one of those.",
  tooLarge: "{{name}} is too large to read: send a smaller file.",
  "messageFull.files":
    "That is {{wanted}} MB of files, and one message takes {{most}} MB: send only those that matter.",
  "messageFull.text":
    "That is {{wanted}} MB of text, and one message takes {{most}} MB: send only those that matter.",
  "roomFull.files":
    "A room takes {{most}} MB of files, and this one has {{held}} MB: send less, delete a message whose files are done with, or open a new room.",
  "roomFull.text":
    "A room takes {{most}} MB of text, and this one has {{held}} MB: send less, delete a message whose files are done with, or open a new room.",

  changesTo: "changes to {{files, list}}",
  changesToMany: "changes to {{files}} and {{more}} more",

  message: "Message",
  messageFrom: "Message from {{name}}",

  // These stand where a file's name would.
  lineOfDiff: "line {{line}}",
  moreFiles_one: "{{count, number}} more file",
  moreFiles_other: "{{count, number}} more files",

  // Why a file of a diff is skipped.
  "skipped.notCode": "not code",
  "skipped.binary": "binary",
  "skipped.deletedBinary": "binary, deleted",
  "skipped.sameLines": "{{change}}, no lines changed",
  "change.new file": "new file",
  "change.deleted": "deleted",
  "change.renamed from": "renamed from",
  "change.copied from": "copied from",
  "change.mode now": "mode now",
  "change.symbolic link": "symbolic link",
  "change.changed": "changed",
  "skipped.lockFile": "lock file",
  "skipped.generated": "generated",

  // Why a file of a diff could not be read.
  "unread.notUnified": "it is not a unified diff; send `git diff` or `diff -u`",
  "unread.submodule": "a submodule, whose changes are not shown; send `git diff --submodule=diff`",
  "unread.notShown": "diff mentions it without showing it; send `git diff --no-index OLD NEW`",
  "unread.notOpened": "diff could not open it",
  "unread.conflict": "it has a merge conflict",
  "unread.renamedFromSkipped": "no review reads {{from}}, where it came from; send `git diff --no-renames`",
  "unread.calledBinary": "the diff calls it binary, though its name does not; send `git diff --text`",
  "unread.outsideHunk": "an added line outside any hunk",
  "unread.inLfs": "its content is in Git LFS",
  "unread.combined": "a merge's combined diff leaves out what merged cleanly; send `git diff BASE...HEAD`",
  "unread.cutOff": "the diff breaks off in the middle of it",
  "unread.noLines": "the diff names it but holds none of its lines; send a whole unified diff",
  "unread.noPatch": "GitHub sent no patch for it; attach the diff",
  "unread.partOfPatch": "GitHub sent only part of it; attach the diff",
  "unread.renameUnchecked":
    "a rename cannot be checked unless GITHUB_TOKEN may read the repository's contents",
  "unread.pullTooLarge": "the pull request is too large; send it a few folders at a time",
  "unread.notListed": "GitHub did not list them; attach the diff",

  // Pull requests. `remedy` is one of the three `token.` lines.
  "pull.pushedTo": "{{pull}} was pushed to while it was being read. Send it again.",
  "pull.notGitHub": "The answer was not GitHub's: check GITHUB_API_URL, which ends in /api/v3 on Enterprise.",
  "pull.noAnswer": "{{pull}} cannot be read: GitHub did not answer. Try again, or check GITHUB_API_URL.",
  "pull.rateLimit": "{{pull}} cannot be read: GitHub's rate limit is used up. Try later.",
  "pull.rateLimitWithoutToken":
    "{{pull}} cannot be read: GitHub's rate limit is used up. Try later, or {{remedy}}.",
  "pull.serverError": "{{pull}} cannot be read: GitHub answered {{status}}. Try again.",
  "pull.private": "{{pull}} cannot be read: it is private or does not exist. If it is private, {{remedy}}.",
  "pull.tokenRefused":
    "{{pull}} cannot be read: GitHub refused GITHUB_TOKEN. Replace it with one that has not expired.",
  "pull.notFound":
    "{{pull}} cannot be read: it does not exist, or GITHUB_TOKEN lacks read access to that repository's pull requests, issues or contents.",
  "token.unset": "set GITHUB_TOKEN and add {{repository}} to PARTY_GITHUB_REPOS",
  "token.unlisted": "add {{repository}} to PARTY_GITHUB_REPOS",
  "token.sharedChannel":
    "add {{channel}} to PARTY_SHARED_CHANNELS, since another organisation reads this channel",
});
