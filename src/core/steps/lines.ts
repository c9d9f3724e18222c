import { catalogue } from "../../base/catalogue.ts";

export const t = catalogue("steps", {
  wrongVoice: "The model twice wrote in someone else's voice, so nothing was posted. Ask again.",
  "file.uncounted": "The talk goes on without {{name}}. {{cause}}",
  "file.refused":
    "The model would not take {{name}}, so the talk goes on without it. Send it as text, or as a smaller or unlocked file.",
  "file.tooLarge_one":
    "{{names, list}} does not fit in a prompt ({{tokens, number}} tokens and {{megabytes}} MB), so the talk goes on without it. Paste the part that matters.",
  "file.tooLarge_other":
    "{{names, list}} do not fit in a prompt ({{tokens, number}} tokens and {{megabytes}} MB), so the talk goes on without them. Paste the part that matters.",
  stillInRecord: "The record still covers the whole thread.",
  threadTooLong_one:
    "This thread is longer than a prompt ({{tokens, number}} tokens and {{megabytes}} MB), so the oldest {{count, number}} message cannot be heard in full.",
  threadTooLong_other:
    "This thread is longer than a prompt ({{tokens, number}} tokens and {{megabytes}} MB), so the oldest {{count, number}} messages cannot be heard in full.",
});
