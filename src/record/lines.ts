import { catalogue, type Lines } from "../base/catalogue.ts";
import { nearestLanguage } from "../base/language.ts";
import type { Translation } from "./translation.ts";

export const t = catalogue("record", {
  offline: "The personas spoke in the offline voice: these are questions from their cards, not a verdict.",
  withoutModel:
    "This record was made from the log without a model, so it lacks takeaways, decisions, disagreements and action items.",
  modelFailed: "The model failed.",
  unread_one: "This record leaves out {{count, number}} message that the model did not read. {{reason}}",
  unread_other: "This record leaves out {{count, number}} messages that the model did not read. {{reason}}",
  nothingDiscussed: "Nothing was discussed in this room.",
  refuted: "Not quoted, since a check refuted one of their claims.",
  reduced:
    "Something said in this room was changed or erased, so the record now holds only the words of the messages that remain.",
  earlierStands:
    "The model could not write a new record, so the earlier one stands. {{reason}} **End** tries again.",
  end: "End",
  superseded: "This record replaces the last, so the channel no longer remembers {{lost, list}} from it:",
  overruled: "People later took back {{lost, list}}, which the channel no longer remembers:",
  lost: "What was edited or deleted held {{lost, list}}, which this channel no longer keeps.",
  decisions_one: "{{count, number}} decision",
  decisions_other: "{{count, number}} decisions",
  actions_one: "{{count, number}} action item",
  actions_other: "{{count, number}} action items",
});

/** A record's headings and labels. The model translates them for a language that has no catalogue. */
export const LABELS = catalogue("record-labels", {
  record: "Record",
  thread: "Open the thread",
  source: "source",
  people: "People",
  takeaways: "Takeaways",
  decisions: "Decisions that people made",
  undecided: "Nobody decided anything here.",
  proposals: "Proposed, not decided",
  disagreements: "Open disagreements",
  actions: "Action items",
  documents: "Documents written here",
  owner: "owner",
  due: "due",
  voices: "Who said what",
  remarks: "What people said last",
  clashed: "Clashed with",
  movements: "How positions moved",
  closing: "In closing",
  absent: "absent",
  handBack: "The decision is yours. This party does not vote, and agreement among its voices proves nothing.",
  models: "Models",
  disclosure: "The personas are AI. What is quoted from the thread is word for word.",
});

export const labelsOf = ({
  language,
  labels,
}: {
  language: string;
  labels: Translation;
}): Lines<typeof LABELS.english> => LABELS.inWordsOf(nearestLanguage(language), labels);
