import { z } from "zod";
import { lastByKey } from "../base/lists.ts";
import { sameName } from "../base/names.ts";
import { whoIs } from "../base/place.ts";
import { oneLine, shorten } from "../base/wording.ts";
import { shownWords } from "../cast/shown-words.ts";
import { authorOf, isHeard, isRefuted, isSaid, type Line, type Room } from "../core/log/room.ts";
import { linkTo, type Remembered } from "../memory/remembered.ts";
import { KINDS } from "./commitments.ts";
import type { Draft } from "./draft.ts";
import { t } from "./lines.ts";
import type { Commitment, Findings, Point, Quote, Voice } from "./minutes.ts";
import { loggedIn, madeAt, withoutNoted } from "./noted.ts";

const POINT_LENGTH = 600;
const EXCERPT_LENGTH = 240;
const BEST_LINES = 3;
const REMARKS = 20;
const LINKS_FOR_A_POINT = 4;

/** A message as it reads on the screen, on one line. */
const plain = (text: string): string => oneLine(text.replaceAll("**", ""));

/** Of the same length as `text`, with the quotation marks that models tidy made alike. */
const straight = (text: string): string => text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"');

export const holdsQuote = (message: string, quote: string): boolean =>
  straight(plain(message)).includes(straight(quote).replace(/…$/, ""));

/** A message's opening, up to the end of a sentence where there is one. */
export function openingOf(message: string): string {
  // What a message quotes is someone else's, and a line all in bold is a heading.
  const own = message.split(/^(?:>.*|\*\*[^*\n]+\*\*)$/m).find((run) => run.trim()) ?? message;
  const text = shorten(plain(own), EXCERPT_LENGTH);
  return text.endsWith("…") ? (/^.{40,}(?:[.!?](?= )|[。！？])/.exec(text)?.[0] ?? text) : text;
}

const isPersons = (line: Line): boolean => isHeard(line) && !line.author.bot;

/** Holds what a model wrote against the talk, and keeps what the talk bears out. */
export class DraftChecker {
  readonly #room: Room;
  readonly #bySeq: Map<number, Line>;
  readonly #searchable = new Map<Line, string>();

  constructor(room: Room) {
    this.#room = room;
    this.#bySeq = new Map(room.talk.filter((line) => !isRefuted(line)).map((line) => [line.seq, line]));
  }

  /** Without a draft, the findings are what code alone can tell: who spoke, and some of their words. */
  findings(draft?: Draft, noted: Remembered[] = []): Findings {
    const proposals: Point[] = [];
    const logged = loggedIn(this.#room);
    const [decisions = [], actions = []] = KINDS.map(([kind, list]) => {
      const known = noted.filter(({ type }) => type === kind);
      const claims = lastByKey(draft?.[list] ?? [], ({ text, sources }) => `${sources[0]}/${text}`).flatMap(
        (claim) => {
          const made = this.#commitment(claim);
          const point = this.#point(claim);
          // The host proposes nothing here: it reports what people confirmed, which their format lists.
          const isProposed = this.#cited(claim.sources).some(({ type }) => type !== "notice");
          const isNoted = known.some(({ id }) => id === claim.noted);
          if (!made && !isNoted && point.text && isProposed) proposals.push(point);
          return made ? { made, noted: claim.noted } : [];
        },
      );
      return [...logged[list], ...withoutNoted(this.#room, claims, known, logged[list])];
    });
    return {
      takeaways: (draft?.takeaways ?? []).map((claim) => this.#point(claim)).filter(({ text }) => text),
      decisions,
      actions,
      proposals,
      disagreements: (draft?.disagreements ?? [])
        .map(({ topic, sides }) => ({
          topic: shorten(topic, POINT_LENGTH),
          sides: lastByKey(
            sides.flatMap((side) => this.#side(side) ?? []),
            ({ by }) => by,
          ),
        }))
        .filter(({ sides }) => sides.length > 1),
      voices: this.#voices(draft?.voices ?? []),
      documents: this.#documents(),
      remarks: draft
        ? []
        : this.#room.talk
            .filter(isPersons)
            .slice(-REMARKS)
            .map((line) => this.#excerpt(line))
            .filter(({ text }) => text),
      closing: this.#room.setup.onComplete.length > 0 ? shorten(draft?.closing ?? "", 2000) : "",
    };
  }

  /** The noted entries that a person's later message takes back. */
  overruled(draft: Draft | undefined, noted: Remembered[]): Remembered[] {
    return noted.filter((entry) =>
      this.#cited(
        draft?.overruled.flatMap((each) => (each.noted === entry.id ? each.source : [])) ?? [],
      ).some((line) => isHeard(line) && isPersons(line) && line.seq > madeAt(this.#room, entry)),
    );
  }

  #point({ text, sources }: { text: string; sources: number[] }): Point {
    const links = new Set(this.#cited(sources).flatMap((line) => linkTo(this.#room, line) ?? []));
    const [link, ...others] = [...links].slice(0, LINKS_FOR_A_POINT);
    return { text: shorten(text, POINT_LENGTH), link, otherLinks: others.length > 0 ? others : undefined };
  }

  /** The newest version of each. */
  #documents(): Point[] {
    const written = this.#room.talk
      .filter(isSaid)
      .flatMap((line) =>
        (line.documents ?? []).map(({ name }) => ({ text: name, link: linkTo(this.#room, line) })),
      );
    return lastByKey(written, ({ text }) => text);
  }

  /** Real words outrank the ids: a claim that quotes a persona is that persona's, whatever it cites. */
  #commitment(claim: Draft["decisions"][number] & { owner?: string; due?: string }): Commitment | undefined {
    const cited = this.#cited(claim.sources);
    const [main] = cited;
    const quote =
      this.#find(claim.quote, [...cited.filter(isPersons), ...cited, ...this.#room.talk]) ??
      (main && this.#excerpt(main));
    if (!quote?.person || !claim.text.trim()) return undefined;
    return {
      text: shorten(claim.text, POINT_LENGTH),
      owner: this.#owner(claim.owner ?? "", quote),
      due: z.iso.date().safeParse(claim.due).data,
      quote,
      sources: [...new Set([quote.seq, ...cited.map(({ seq }) => seq)])],
    };
  }

  /** One of the room's people, or someone else whom the person named. Personas own nothing. */
  #owner(given: string, quote: Quote): Commitment["owner"] {
    const name = given.replace(/^@/, "").trim();
    if (!name) return undefined;
    const named = (candidate: string): boolean => sameName(candidate, name);
    const { people, talk } = this.#room;
    const whole = people.filter((person) => named(person.name));
    const [person, namesake] =
      whole.length > 0 ? whole : people.filter((one) => one.name.split(" ").some(named));
    if (person && !namesake) return whoIs(person);
    if (!person && talk.some((line) => isSaid(line) && named(line.speaker.name))) return undefined;
    return person || this.#bySeq.get(quote.seq)?.text.includes(name) ? { name } : undefined;
  }

  /** Where the model misquotes a message, that message's own opening stands in. */
  #side({ quote, source }: { quote: string; source: number }): Quote | undefined {
    const [line] = this.#cited([source]);
    return this.#find(quote, [...this.#cited([source]), ...this.#room.talk]) ?? (line && this.#excerpt(line));
  }

  #voices(claims: Draft["voices"]): Voice[] {
    const turns = this.#room.talk.filter(isSaid).filter(({ scripted }) => !scripted);
    return lastByKey(turns, ({ speaker }) => speaker.code).map(({ speaker: { code, name, icon } }) => {
      const own = turns.filter(({ speaker, isRefuted: isWrong }) => speaker.code === code && !isWrong);
      const told = claims.filter((claim) => sameName(claim.name, name));
      const best = told.flatMap(({ lines }) => lines).flatMap(({ quote }) => this.#find(quote, own) ?? []);
      const firstAndLast = own.filter((_, index) => index === 0 || index === own.length - 1);
      const lines = best.length > 0 ? best : firstAndLast.map((line) => this.#excerpt(line));
      return {
        code,
        name,
        icon,
        title: shownWords(this.#room.setup.cast.find((persona) => persona.code === code)?.title ?? ""),
        stance: own.length > 0 ? shorten(told.at(-1)?.stance ?? "", POINT_LENGTH) : t("refuted"),
        lines: lastByKey(lines, ({ text }) => text).slice(0, BEST_LINES),
      };
    });
  }

  #cited(sources: number[]): Line[] {
    return sources.flatMap((seq) => this.#bySeq.get(seq) ?? []);
  }

  /** The quote in the first of `lines` that holds it, as its author wrote it. */
  #find(claimed: string, lines: Line[]): Quote | undefined {
    const wanted = straight(plain(claimed)).replace(/^"(.*)"$/, "$1");
    if (wanted.length < 2) return undefined;
    for (const line of lines) {
      if (isRefuted(line)) continue;
      const text = this.#searchable.get(line) ?? straight(plain(line.text));
      this.#searchable.set(line, text);
      const start = text.indexOf(wanted);
      if (start >= 0) return this.#quote(line, plain(line.text).slice(start, start + wanted.length));
    }
    return undefined;
  }

  #excerpt(line: Line): Quote {
    return this.#quote(line, openingOf(line.text));
  }

  #quote(line: Line, text: string): Quote {
    return {
      by: authorOf(line),
      person: isHeard(line) && !line.author.bot ? line.author.id : undefined,
      text: shorten(text, POINT_LENGTH),
      seq: line.seq,
      link: linkTo(this.#room, line),
    };
  }
}
