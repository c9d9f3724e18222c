/** All the words of our own in a record. The model translates them for a room in another language. */
export const LABELS = {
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
  disclosure: "The personas are AI. What is quoted from the thread is word for word.",
};

export type Labels = typeof LABELS;
