import { catalogue } from "../../../base/catalogue.ts";

export const t = catalogue("reading", {
  "offer.confirm": "{{name}}, press to go ahead with {{commands, list}}.",
  "offer.unsure": "{{name}}, did you mean {{commands, list}}, or shall the personas talk about it?",
  "offer.talk": "Talk about it",
  "offer.gone": "That button is for the person who asked, and works once. Type the command yourself.",
  "answer.claim": "- {{text}} ([source]({{link}}))",
  "answer.unsourced": "I left out what I could find no source for.",
  "answer.unread":
    "I did not read {{names, list}}, since links and files go to the personas. Put it to one of them by name.",
  "answer.nothing":
    "I found nothing on that in this thread, or in this channel's decisions, action items and records.",
});
