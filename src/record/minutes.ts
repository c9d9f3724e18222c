import type { Person } from "../base/place.ts";
import type { Face } from "../cast/cast.ts";
import type { NewMemory } from "../memory/remembered.ts";
import type { Usage } from "../models/call.ts";
import type { FormatReport } from "./format-report.ts";
import type { Translation } from "./translation.ts";

/** Words that code found in the message `seq`. */
export interface Quote {
  by: string;
  /** The author's id, if that is a person. */
  person?: string;
  text: string;
  seq: number;
  link?: string;
}

export interface Point {
  text: string;
  link?: string;
  /** The other messages that it draws on. */
  otherLinks?: string[];
}

/** A decision or an action item, with the words of the person who made it. */
export interface Commitment extends Pick<NewMemory, "text" | "owner" | "due"> {
  quote: Quote;
  /** Every message that it draws on. */
  sources: number[];
}

export interface Disagreement {
  topic: string;
  sides: Quote[];
}

export interface Voice extends Omit<Face, "avatar"> {
  title: string;
  stance: string;
  lines: Quote[];
}

/** What a room's talk came to. All text is plain text. */
export interface Findings {
  takeaways: Point[];
  decisions: Commitment[];
  /** What the model took for a decision or an action item, though no person made it. */
  proposals: Point[];
  disagreements: Disagreement[];
  actions: Commitment[];
  voices: Voice[];
  /** The files that personas wrote, by name. */
  documents?: Point[];
  /** Where no model read the room: the last things that people said, in which to look for decisions. */
  remarks: Quote[];
  closing: string;
}

/** A record as it is stored. The post, the Markdown, the keepsake and the JSON are all views of it. */
export interface Minutes extends Findings {
  title: string;
  party: string;
  /** As `2027-01-31`, in UTC. */
  date: string;
  link?: string;
  /** A BCP 47 tag. */
  language: string;
  /** The lines of `LABELS` that the model translated. */
  labels: Translation;
  people: Pick<Person, "id" | "name">[];
  messages: number;
  /** Whether a model read the whole room, so that what is not listed can be taken as not said. */
  complete: boolean;
  /** What the record lacks, and how far it can be trusted. */
  caveats: string[];
  /** An erasure took out all that the model wrote, and a caveat says so. */
  reduced?: boolean;
  /** Why the model did not read it all. */
  failure?: string;
  formatReport?: FormatReport;
  /** Who ran on what, the host included. Absent in the oldest records. */
  models?: { model: string; names: string[] }[];
  usage: Usage;
}
