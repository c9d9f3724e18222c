/** A format's own part of the record, as data, so that Markdown and HTML are each escaped in one place. */
export interface FormatReport {
  /** What the record is headed with, if the format chose its own cast and the party's name would mislead. */
  name?: string;
  /** Joined to the top level of the record's JSON. */
  data: Record<string, unknown>;
  sections: Section[];
  /** Lines that say how far the result can be trusted, shown at the top. */
  caveats?: string[];
  /** The format has people confirm its decisions and action items, so the record remembers none itself. */
  confirmsOwn?: boolean;
  /** The room's action items lead the record under this title. `ids` are memory entries that are among them. */
  leadsWithActions?: { title: string; ids: number[] };
  /** Drawn in the keepsake: each speaker's position, round by round; null where they were absent. */
  movements?: { title: string; rounds: string[]; rows: { name: string; positions: (string | null)[] }[] }[];
}

/** The sections that lead the record, and the others. */
export function splitSections(report: FormatReport | undefined): Record<"leading" | "others", Section[]> {
  const sections = report?.sections ?? [];
  return {
    leading: sections.filter(({ inPost }) => inPost),
    others: sections.filter(({ inPost }) => !inPost),
  };
}

/** All text is plain text. A quote marked as `code` is set as such. */
export interface Section {
  title: string;
  /** It leads the record, and its points lead the short message that is posted. */
  inPost?: boolean;
  points?: { text: string; link?: string; quote?: string; code?: boolean }[];
  table?: { header: string[]; rows: string[][] };
}

export const plainPoints = (texts: string[]): Section["points"] => texts.map((text) => ({ text }));

export const withCaveat = (report: FormatReport, caveat: string | false | undefined): FormatReport =>
  caveat ? { ...report, caveats: [...(report.caveats ?? []), caveat] } : report;
