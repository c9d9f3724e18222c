import { Problem } from "../../../base/problem.ts";
import { type Catalog, labelOf, type Mode, MODES, type Persona } from "../../../cast/cast.ts";
import { notice } from "../../log/entry.ts";
import { MORE } from "../../log/signals.ts";
import { argumentOf, numberIn, plainPunctuation } from "../grammar.ts";
import { improvise, refuseImpostors } from "../improvise.ts";
import { t } from "../lines.ts";
import {
  modeCalled,
  namesIn,
  partyCalled,
  personaCalled,
  unknownMode,
  unknownParty,
  unknownPersona,
} from "../names.ts";
import { describeMode } from "../opener.ts";
import { modeChange, servedMode } from "../room-setup.ts";
import { inRoom, openRoomOf, reply, roomOf, type Verb } from "../verb.ts";

/** One word, or a name in quotes, can only have been meant as a name. */
const isNameLike = (rest: string): boolean => /^(?:\S*|"[^"]*")$/.test(plainPunctuation(rest));

const itemsOf = (rest: string): string[] =>
  plainPunctuation(rest.slice(0, 500))
    .split(/\s*(?:,|\+|&|\band\b)\s*(?=(?:[^"]*"[^"]*")*[^"]*$)/)
    .filter(Boolean);

function personasCalled(rest: string, catalog: Catalog, here: Persona[] = []): (Persona | undefined)[] {
  const whole = personaCalled(catalog, argumentOf(rest), here);
  return whole ? [whole] : itemsOf(rest).map((item) => personaCalled(catalog, argumentOf(item), here));
}

const namesPersonas: NonNullable<Verb["fits"]> = (rest, { catalog, room, bare }) =>
  (!bare && (rest === "" || (room !== undefined && isNameLike(rest)))) ||
  (rest !== "" && rest.length < 200 && personasCalled(rest, catalog, room?.setup.cast).every(Boolean));

const withoutArticle = (rest: string, catalog: Catalog): string =>
  namesIn(catalog).parties.at(rest) ? rest : rest.replace(/^the /i, "");

/** A party and then a topic or flags. An everyday word such as "team" needs a colon or a flag after it. */
function startsWithParty(rest: string, catalog: Catalog): boolean {
  const words = plainPunctuation(withoutArticle(rest, catalog).slice(0, 200));
  const { end = 0 } = namesIn(catalog).parties.at(words) ?? {};
  return end > 0 && (/[-_]/.test(words.slice(0, end)) || /^ ?(?:[:+–—]|--)/.test(words.slice(end)));
}

const modeIn = (rest: string): Mode | undefined => modeCalled(argumentOf(rest).replace(/ mode$/i, ""));

export const castVerbs: Verb<"models">[] = [
  {
    names: ["switch", "switch to", "change to"],
    whenRead: "runs",
    isOffered: inRoom,
    withoutRoom: (rest, { catalog }) => partyCalled(catalog, argumentOf(rest))?.id ?? rest,
    takes: () => t("takes.party"),
    about: () => t("switch.about"),
    bare: true,
    fits: (rest, { catalog, bare, room }) =>
      partyCalled(catalog, argumentOf(rest)) !== undefined ||
      (!bare &&
        !modeIn(rest) &&
        (rest === "" || (room !== undefined && isNameLike(rest)) || startsWithParty(rest, catalog))),
    speaks: true,
    run(rest, request) {
      const { catalog } = request;
      roomOf(request);
      if (rest === "") throw new Problem(t("switch.unnamed"));
      const party = partyCalled(catalog, argumentOf(rest));
      if (!party && isNameLike(rest)) throw unknownParty(catalog, argumentOf(rest));
      return {
        open: party
          ? { words: "", party, keepsTalk: true }
          : { words: withoutArticle(rest, catalog), keepsTalk: true },
      };
    },
  },
  {
    names: ["summon", "bring in", "call in", "invite"],
    whenRead: "runs",
    isOffered: inRoom,
    withoutRoom: (rest, { catalog }) =>
      personasCalled(rest, catalog)
        .flatMap((persona) => (persona ? `@${persona.name}` : []))
        .join(" "),
    takes: () => t("takes.name"),
    about: () => t("summon.about"),
    bare: true,
    fits: namesPersonas,
    speaks: true,
    run(rest, request, { models }) {
      const { setup, people, talk } = roomOf(request);
      if (rest === "") throw new Problem(t("summon.unnamed"));
      const called = personasCalled(rest, request.catalog, setup.cast).map((persona) => {
        if (persona) return persona;
        if (plainPunctuation(rest).startsWith('"')) return improvise(argumentOf(rest), setup.cast.length);
        throw unknownPersona(request.catalog, argumentOf(rest));
      });
      refuseImpostors(called, people);
      const newcomers = called.filter(({ code }) => !setup.cast.some((member) => member.code === code));
      // Asked for in plain words, those who are here already are wanted for their view.
      const asked = (request.fromReading ? called : newcomers).map(({ code }) => code);
      const speaks = talk.length > 0 && (!setup.quiet || request.fromReading);
      const speak = speaks ? [MORE.entry(request.author, asked)] : [];
      if (newcomers.length === 0 && request.fromReading && speaks) return { entries: speak };
      if (newcomers.length === 0) return reply(t("summon.alreadyHere", { names: called.map(labelOf) }));
      const cast = [...setup.cast, ...newcomers];
      const mode = servedMode(models, setup.mode, { ...setup, cast });
      const joined = notice(t("summon.joins", { names: newcomers.map(labelOf), count: newcomers.length }));
      return { entries: [{ type: "changed", setup: { cast, mode } }, joined, ...speak] };
    },
  },
  {
    names: ["dismiss", "send away"],
    whenRead: "runs",
    isOffered: inRoom,
    takes: () => t("takes.name"),
    about: () => t("dismiss.about"),
    bare: true,
    // A number is no name, and is left to any verb that dismisses numbered things.
    fits: (rest, context) => numberIn(rest) === undefined && namesPersonas(rest, context),
    run(rest, request) {
      const { setup } = openRoomOf(request);
      const called = personasCalled(rest, request.catalog, setup.cast);
      const leaving = setup.cast.filter(({ code }) => called.some((persona) => persona?.code === code));
      if (leaving.length === 0) throw new Problem(t("dismiss.notHere", { names: setup.cast.map(labelOf) }));
      const cast = setup.cast.filter((persona) => !leaving.includes(persona));
      if (cast.length === 0 && !setup.party.openCast) throw new Problem(t("dismiss.last"));
      return {
        entries: [
          { type: "changed", setup: { cast } },
          notice(t("dismiss.leaves", { names: leaving.map(labelOf), count: leaving.length })),
        ],
      };
    },
  },
  {
    names: ["mode", "--mode", "switch to"],
    whenRead: "runs",
    isOffered: inRoom,
    takes: () => MODES.join("|"),
    about: () => t("mode.about"),
    fits: (rest, { room }) =>
      rest === "" || (room !== undefined && isNameLike(rest)) || modeIn(rest) !== undefined,
    run(rest, request, { models }) {
      const { setup } = openRoomOf(request);
      if (rest === "") return reply(describeMode(setup.mode));
      const wanted = modeIn(rest);
      if (!wanted) throw unknownMode();
      return { entries: modeChange(setup, wanted, { models }) };
    },
  },
];
