import { catalogue } from "../../base/catalogue.ts";

export const t = catalogue("focus", {
  helpTitle: "Focus groups",
  takes: "[QUESTION]",
  about: "ask a focus group made from an attached table or interview notes",
  partyName: "Focus group",
  opener:
    "**Focus group.** Its voices are simulated: AI personas, one for each segment in your data. They are not your customers.",
  needsFileFlag: "Give the customers with --file: a CSV, an xlsx or interview notes.",
  askForFile:
    "Attach your customers in this thread: a CSV or xlsx with one row each, or interview notes as text. Of a table, the model sees only the headings, and counts of numbers and short labels. Of notes, it sees nothing until you have read what would be sent and said yes.",
  earlierFilesLeftOut:
    "The earlier cast was given {{names, list}} whole. The focus group is not: attach again what it should count.",
  askForQuestion: "What shall I ask them? Reply in this thread.",
  letThemTalk: "Just let them talk",

  // Notes that wait for a yes
  preview:
    "{{name}}, the model has seen nothing of your notes. What it would be sent is below, in {{files, list}}. Contact details and some names are masked by their shape, which misses others: read it for any that are left.",
  previewInShell:
    "This is what would be sent to the model:\n\n{{notes}}\n\nNothing of these notes was sent. Contact details and some names are masked by their shape, which misses others: read it for any that are left. To send it, run the command again with --yes.",
  send: "Yes, send it",
  drop: "No, drop it",
  sent: "{{name}} said yes: the model may read the notes.",
  dropped: "{{name}} dropped the notes, and the model saw none of them. Attach another file when ready.",
  notWaiting: "Those notes are no longer waiting: they were sent or dropped. Attach them again if need be.",
  notYours: "Only whoever attached the notes can say yes. Anyone can drop them.",

  // Why a file is refused
  withheld: "It was meant for a focus group: attach it again if the model may read it whole.",
  wrongKind:
    "A focus group's thread cannot check that kind of file for people: save it as CSV, xlsx, docx or plain text.",
  tableTooLarge: "It is over the limit of {{megabytes}} MB: send a sample of its rows.",
  empty: "It is empty.",
  notesTooLarge: "Notes can be {{kilobytes}} KB at most: send fewer interviews, or a table.",
  tooManySections:
    "Notes can have {{most, number}} sections at most: put a heading above each customer, or send a table.",
  headingsUnchecked:
    "The model could not check its headings for people, so none of its values were kept or sent: attach it again. {{cause}}",
  modelSilent: "It did not answer.",
  tooManyRows: "It has over {{most, number}} rows: send a sample of them.",
  tooManyColumns: "It has over {{most}} columns: keep those that tell customers apart.",
  rowTooWide:
    'Row {{row}} has more cells than the header: put quotes around any cell that holds "{{delimiter}}".',
  tooFewRows: "It needs a header row and at least two rows under it.",
  noHeader: "Its first row holds data: add a row of headings above it.",
  unclosedQuote: "A quote in row {{row}} is never closed: close it, or take it out.",
  nothingToCount:
    "No column tells its rows apart, other than those that may hold people or free text: add some of numbers, dates or labels of a word or two, such as goal, budget or plan.",
  notAWorkbook: "It cannot be read as a workbook: save it again as .xlsx with no password, or as CSV.",
  workbookTooLarge:
    "The workbook unpacks to more than can be read: send a sample of its rows, or save it as CSV.",

  // How the files were read
  notCounted: "Read as background, but not counted: {{names, list}}.",
  notesMasked:
    "The model read the notes with contact details and some names masked. Other names may have been left in.",
  countsOnly:
    "The personas are drawn from counts alone, and no row reaches the model: their reasons and stories are invented.",
  personalColumns:
    "Left out, as they may hold people or free text: {{columns, list}}. Partyline has not kept their values or sent them to the model.",
  unusedColumns: "Not used to tell rows apart: {{columns, list}}.",
  otherColumns: "others",
  column: "column {{letter}}",
  footnotes_one: "Left out as totals or notes: {{count, number}} row.",
  footnotes_other: "Left out as totals or notes: {{count, number}} rows.",
  assumed:
    "In {{column}}: {{written}} is read as {{read}}; if that is wrong, write the numbers without separators.",

  // The segments
  newGroup: "The newer file is counted, so a new group takes over. The earlier answers stay in the record.",
  noSegments: "None of the segments fitted any customer: try again.",
  customer: "Customer {{number}}",
  someone: "someone",
  ruleIs: "{{trait}} is {{values, list(type: disjunction)}}",
  ruleMentions: "{{trait}} mentions {{values, list(type: disjunction)}}",
  range: "{{low}} to {{high}}",
  everyoneElse: "everyone else",
  rows_one: "{{count, number}} row",
  rows_other: "{{count, number}} rows",
  sections_one: "{{count, number}} section",
  sections_other: "{{count, number}} sections",
  share: "{{size}} ({{percent}}%)",
  tinyShare: "{{size}} (under 1%)",
  segmented_one: "{{source}}: {{size}} in {{count, number}} segment. {{basis}}",
  segmented_other: "{{source}}: {{size}} in {{count, number}} segments. {{basis}}",
  countedOnce: "Each row counts once, in the first segment that it fits.",
  unplacedShare: "Unplaced, so nobody speaks for them: {{share}}.",

  // The record
  simulated:
    "These answers are simulated. AI personas gave them, not customers: treat them as guesses to check with real people.",
  sideBySide: "Simulated answers, side by side",
  question: "Question",
  defaultQuestion: "What matters to you?",
  noAnswer: "(no answer)",
  segments: "Segments",
  segment: "Segment",
  persona: "Persona",
  size: "Size",
  rule: "Rule (the first that fits)",
  unplaced: "Unplaced",
});
