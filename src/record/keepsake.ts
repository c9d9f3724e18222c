import { readFileSync } from "node:fs";
import { piecesOf, safeLink } from "./escape.ts";
import { type Section, splitSections } from "./format-report.ts";
import { asCode, Html, markup } from "./html.ts";
import { labelsOf } from "./lines.ts";
import { describeModels } from "./markdown.ts";
import type { Commitment, Disagreement, Minutes, Point, Quote, Voice } from "./minutes.ts";
import { movementFigure } from "./movement.ts";

const STYLES = ["keepsake.css", "keepsake-cards.css"];
/** As many as keepsake.css defines. */
const TINTS = 7;
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

/** One page that needs nothing else: no script, font, image or address is loaded. */
export function keepsakeHtml(minutes: Minutes): string {
  const { voices, formatReport } = minutes;
  const models = describeModels(minutes);
  const label = labelsOf(minutes);
  const style = STYLES.map((name) =>
    readFileSync(new URL(name, import.meta.url), "utf8").replace(/\s+/g, " "),
  ).join("");
  const locale = minutes.language === "en" ? "en-GB" : minutes.language;
  const date = new Date(minutes.date).toLocaleDateString(locale, { dateStyle: "long", timeZone: "UTC" });
  const people = minutes.people.map(({ name }) => name).join(", ");
  const outcomes = (["decisions", "actions"] as const)
    .filter((kind) => minutes[kind].length > 0)
    .map((kind) => outcome(minutes, label(kind), minutes[kind]));
  const { leading, others } = splitSections(formatReport);
  const whole = (part: Section): Html | false => section(part.title, "stack", sectionBlocks(minutes, part));
  const figures = (formatReport?.movements ?? []).map((movement) =>
    movementFigure(movement, label("absent"), (name) => tintOf(minutes, name)),
  );

  return markup`<!doctype html>
<html lang="${minutes.language}" dir="${/^(ar|he|fa|ur)\b/.test(minutes.language) ? "rtl" : "ltr"}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${new Html(POLICY)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>${minutes.title}</title>
<style>${new Html(style)}</style>
</head>
<body>
<header>
  <div class="cast" aria-hidden="true">${voices.map(({ name }) => medal(minutes, name))}</div>
  <p class="eyebrow">${minutes.party} · <time datetime="${minutes.date}">${date}</time></p>
  <h1 dir="auto">${prose(minutes.title)}</h1>
  ${people && markup`<p class="people">${label("people")}: ${people}</p>`}
</header>
<main>
  ${minutes.caveats.map((caveat) => markup`<p class="caveat" dir="auto">${caveat}</p>`)}
  ${leading.map(whole)}
  ${section(label("takeaways"), "", minutes.takeaways.length > 0 ? [markup`<ol class="takeaways">${minutes.takeaways.map((taken) => markup`<li dir="auto">${point(minutes, taken)}</li>`)}</ol>`] : [])}
  ${section(
    label("voices"),
    "grid",
    voices.map((voice) => voiceCard(minutes, voice)),
  )}
  ${section(
    label("disagreements"),
    "stack",
    minutes.disagreements.map((clash) => clashCard(minutes, clash)),
  )}
  ${section(label("movements"), "grid", figures)}
  ${outcomes.length > 0 && markup`<div class="grid">${outcomes}</div>`}
  ${others.map(whole)}
  ${section(label("documents"), "stack", sectionBlocks(minutes, { points: minutes.documents }))}
  ${section(label("closing"), "", minutes.closing ? [markup`<p dir="auto">${prose(minutes.closing)}</p>`] : [])}
</main>
<footer>${models && markup`<p dir="auto">${models}</p>`}<p>${label("disclosure")}</p><p>Partyline${safeLink(minutes.link) && markup` · <a href="${safeLink(minutes.link)}">${label("thread")}</a>`}</p></footer>
</body>
</html>
`.markup;
}

const section = (title: string, layout: string, blocks: Html[]): Html | false =>
  blocks.length > 0 &&
  markup`<section><h2 dir="auto">${title}</h2><div class="${layout}">${blocks}</div></section>\n`;

/** Plain text, with what stands between backticks set as code. */
const prose = (text: string): Html =>
  markup`${piecesOf(text).map((piece) => (piece.isCode ? asCode(piece.text.trim()) : piece.text))}`;

function point(minutes: Minutes, { text, link, otherLinks = [] }: Point): Html {
  const arrows = [link, ...otherLinks]
    .flatMap((address) => safeLink(address) || [])
    .map(
      (href) =>
        markup`&nbsp;<a class="source" href="${href}" aria-label="${labelsOf(minutes)("source")}">↗&#xfe0e;</a>`,
    );
  return markup`${prose(text)}${arrows}`;
}

/** Each persona has a colour of its own; people are grey. */
function tintOf({ voices }: Minutes, name: string): string {
  const index = voices.findIndex((voice) => voice.name === name);
  return index < 0 ? "person" : `tint-${index % TINTS}`;
}

/** An icon can be any string, so its first emoji or letter stands for it. */
function medal(minutes: Minutes, name: string): Html {
  const icon = minutes.voices.find((voice) => voice.name === name)?.icon ?? "";
  const [first] = new Intl.Segmenter().segment(/^[^!-~]/.test(icon) ? icon : name.toUpperCase());
  return markup`<span class="medal ${tintOf(minutes, name)}" aria-hidden="true">${first?.segment}</span>`;
}

const blockquote = (minutes: Minutes, quote: Quote): Html =>
  markup`<blockquote dir="auto">${point(minutes, quote)}</blockquote>`;

function voiceCard(minutes: Minutes, { name, title, stance, lines }: Voice): Html {
  const rivals = minutes.disagreements
    .filter(({ sides }) => sides.some(({ by, person }) => by === name && !person))
    .flatMap(({ sides }) => sides.map(({ by }) => by).filter((by) => by !== name));
  const chips = [...new Set(rivals)].map(
    (rival) => markup` <span class="chip ${tintOf(minutes, rival)}">${rival}</span>`,
  );
  return markup`<article class="card voice ${tintOf(minutes, name)}">
    <div class="name">${medal(minutes, name)}<div><h3 dir="auto">${name}</h3>${title && markup`<p dir="auto">${title}</p>`}</div></div>
    ${stance && markup`<p class="stance" dir="auto">${prose(stance)}</p>`}
    ${lines.map((line) => blockquote(minutes, line))}
    ${chips.length > 0 && markup`<p class="rivals">${labelsOf(minutes)("clashed")}${chips}</p>`}
  </article>\n`;
}

function clashCard(minutes: Minutes, { topic, sides }: Disagreement): Html {
  // A person may share a persona's name, but not its face.
  const faces = {
    ...minutes,
    voices: minutes.voices.map((voice) =>
      sides.some(({ by, person }) => person && by === voice.name) ? { ...voice, name: "" } : voice,
    ),
  };
  return markup`<article class="card clash"><h3 dir="auto">${prose(topic)}</h3><div class="sides">${sides.map(
    (side) => markup`<div class="side ${tintOf(faces, side.by)}">
      <div class="name">${medal(faces, side.by)}<b>${side.by}</b></div>${blockquote(minutes, side)}</div>`,
  )}</div></article>\n`;
}

function outcome(minutes: Minutes, title: string, commitments: Commitment[]): Html {
  const label = labelsOf(minutes);
  const items = commitments.map(({ text, owner, due, quote }) => {
    const notes = [owner ? `${label("owner")}: ${owner.name}` : quote.by, due && `${label("due")}: ${due}`];
    return markup`<li dir="auto">${point(minutes, { text, link: quote.link })}<small>${notes.filter(Boolean).join(" · ")}</small></li>`;
  });
  return markup`<section><h2 dir="auto">${title}</h2><ul class="points">${items}</ul></section>\n`;
}

function sectionBlocks(minutes: Minutes, { points = [], table }: Omit<Section, "title">): Html[] {
  const items = points.map(
    (item) =>
      markup`<li dir="auto">${point(minutes, item)}${item.quote && (item.code ? markup`<small>${asCode(item.quote)}</small>` : markup`<small><q>${item.quote}</q></small>`)}</li>`,
  );
  const list = items.length > 0 ? [markup`<ul class="points">${items}</ul>`] : [];
  if (!table) return list;
  const head = table.header.map((cell) => markup`<th scope="col">${cell}</th>`);
  const rows = table.rows.map(
    (cells) => markup`<tr>${cells.map((cell) => markup`<td dir="auto">${prose(cell)}</td>`)}</tr>`,
  );
  return [
    ...list,
    markup`<div class="table" tabindex="0"><table><thead><tr>${head}</tr></thead><tbody>${rows}</tbody></table></div>`,
  ];
}
