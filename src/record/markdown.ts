import { cutTo } from "../base/lists.ts";
import { bullets, paragraphs } from "../base/wording.ts";
import { labelOf } from "../cast/cast.ts";
import { markdownTable, markdownText as text, quoteUnder, safeLink } from "./escape.ts";
import { type Section, splitSections } from "./format-report.ts";
import { labelsOf } from "./lines.ts";
import type { Commitment, Minutes, Point, Quote } from "./minutes.ts";

/** How many points of each kind the post shows; the attached record has them all. */
const POINTS_IN_POST = 5;

/** The whole record. */
export function recordMarkdown(minutes: Minutes): string {
  const { formatReport } = minutes;
  const label = labelsOf(minutes);
  const write = new Writer(minutes);
  const names = minutes.people.map(({ name }) => name).join(", ");
  const voices = minutes.voices.flatMap((voice) => [
    `### ${text([labelOf(voice), voice.title].filter(Boolean).join(" · "))}`,
    text(voice.stance),
    ...voice.lines.map((line) => `> ${write.point(line)}`),
  ]);
  const { leading, others } = splitSections(formatReport);
  const whole = (section: Section): string => headed(section.title, write.section(section));
  return `${paragraphs(
    `# ${text(minutes.title)}`,
    [
      text(minutes.party),
      minutes.date,
      names && text(`${label("people")}: ${names}`),
      link(label("thread"), minutes.link),
    ]
      .filter(Boolean)
      .join(" · "),
    ...minutes.caveats.map((caveat) => `> ${text(caveat)}`),
    ...leading.map(whole),
    ...write.lists().map(([title, items]) => headed(title, bullets(items))),
    ...others.map(whole),
    headed(label("remarks"), bullets(minutes.remarks.map((remark) => write.quote(remark)))),
    headed(label("voices"), paragraphs(...voices)),
    headed(label("closing"), text(minutes.closing)),
    "---",
    text(describeModels(minutes)),
    text(label("disclosure")),
  )}\n`;
}

/** Who ran on what; empty if no model took part. */
export function describeModels(minutes: Minutes): string {
  const models = (minutes.models ?? []).map(({ model, names }) => `${names.join(", ")} (${model})`);
  return models.length > 0 ? `${labelsOf(minutes)("models")}: ${models.join(" · ")}` : "";
}

/** The short message that is posted in the thread. Its decisions and actions can link to where they were made. */
export function recordPost(minutes: Minutes, withLinks = true): string {
  const label = labelsOf(minutes);
  const write = new Writer(minutes, true, withLinks);
  const leading = splitSections(minutes.formatReport).leading.map(
    ({ title, points = [] }): [string, string[]] => [title, points.map((point) => write.point(point))],
  );
  const lists = [...leading, ...write.lists()].filter(([, items]) => items.length > 0);
  if (lists.length === 0 && !minutes.complete && minutes.voices.length > 0) {
    lists.push([
      label("voices"),
      minutes.voices.flatMap(({ lines }) => lines.slice(0, 1).map((line) => write.quote(line))),
    ]);
  }
  return paragraphs(
    `**${text(`${label("record")}: ${minutes.title}`)}**`,
    ...minutes.caveats.map(text),
    ...lists.map(
      ([title, items]) =>
        `**${text(title)}**\n${bullets(cutTo(items, POINTS_IN_POST, (more) => `… +${more}`))}`,
    ),
    text(minutes.closing),
  );
}

const headed = (title: string, body: string): string => body && `## ${text(title)}\n\n${body}`;

function link(label: string, address: string | undefined): string {
  const href = safeLink(address);
  return href ? `[${text(label)}](${href})` : "";
}

class Writer {
  readonly #minutes: Minutes;
  readonly #short: boolean;
  readonly #withLinks: boolean;

  constructor(minutes: Minutes, short = false, withLinks = true) {
    this.#withLinks = withLinks;
    this.#minutes = minutes;
    this.#short = short;
  }

  lists(): [title: string, items: string[]][] {
    const { takeaways, decisions, disagreements, actions, proposals, complete, formatReport } = this.#minutes;
    const label = labelsOf(this.#minutes);
    const none = complete && !this.#short && !formatReport?.confirmsOwn ? [text(label("undecided"))] : [];
    return [
      [label("takeaways"), takeaways.map((point) => this.point(point))],
      [label("decisions"), decisions.length > 0 ? decisions.map((made) => this.#commitment(made)) : none],
      [
        label("disagreements"),
        disagreements.map(({ topic, sides }) =>
          [text(topic), ...sides.map((side) => this.quote(side))].join("\n  - "),
        ),
      ],
      [label("actions"), actions.map((action) => this.#commitment(action))],
      [label("documents"), (this.#minutes.documents ?? []).map((point) => this.point(point))],
      [label("proposals"), this.#short ? [] : proposals.map((point) => this.point(point))],
    ];
  }

  point(point: Point): string {
    if (this.#short) return text(point.text);
    const sources = [
      link(labelsOf(this.#minutes)("source"), point.link),
      ...(point.otherLinks ?? []).map((address, index) => link(`${index + 2}`, address)),
    ].filter(Boolean);
    return text(point.text) + (sources.length > 0 ? ` (${sources.join(", ")})` : "");
  }

  section({ points = [], table }: Section): string {
    const items = points.map((point) => this.point(point) + quoteUnder(point));
    return paragraphs(bullets(items), table && markdownTable(table));
  }

  #commitment({ text: what, owner, due, quote }: Commitment): string {
    const label = labelsOf(this.#minutes);
    const line = [what, owner && `${label("owner")}: ${owner.name}`, due && `${label("due")}: ${due}`]
      .filter(Boolean)
      .join(" · ");
    if (!this.#short) return `${text(line)}\n  - ${this.quote(quote)}`;
    return `${text(line)} (${(this.#withLinks && link(quote.by, quote.link)) || text(quote.by)})`;
  }

  quote({ by, text: words, link }: Quote): string {
    return this.point({ text: `${by}: “${words}”`, link });
  }
}
