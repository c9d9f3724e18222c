import type { TraitsAt } from "../../base/place.ts";
import { promptFile } from "../../base/prompt-file.ts";
import { listOf, shorten } from "../../base/wording.ts";
import { BLANK_PARTY, type Catalog, type Party } from "../../cast/cast.ts";
import { partyFile } from "../../cast/export.ts";
import { asLabel } from "../../cast/label.ts";
import type { Library } from "../../cast/library.ts";
import type { Scope } from "../../cast/saved.ts";
import { cardInstructions } from "../../chat/card.ts";
import { failuresIn, isForPersonas } from "../../core/format/cues.ts";
import type { Format } from "../../core/format/format.ts";
import { type NewEntry, notice } from "../../core/log/entry.ts";
import { HOST_NAME, type Room, talkAfter, valueOf } from "../../core/log/room.ts";
import { material } from "../../core/steps/material.ts";
import { announce, type StepContext, type Step } from "../../core/steps/step.ts";
import { draftButtons, draftText, memoryQuestion } from "./posts.ts";
import { revise, Revision } from "./revise.ts";
import { saveParty } from "./saving.ts";

const prompt = promptFile(new URL("prompts.md", import.meta.url));

export const SAVED = "saved";
export const REMEMBERS = "remembers";
const DRAFT = "draft";
const MOST_AVAILABLE = 60;

interface Draft {
  /** Counts up from 1. */
  number: number;
  party: Party;
  /** It answers the talk up to this entry. */
  upTo: number;
}

interface Needs {
  library: Library;
  traitsAt: TraitsAt;
  /** What the room's opener may call on. */
  catalogFor: (room: Room) => Promise<Catalog>;
}

/**
 * The host drafts a party and takes changes until it is saved. The draft's members are the room's cast, so
 * `summon` and `dismiss` change it too. Options: `edit`, a party's id; `scopes`, where it may be saved; and
 * `verbs`, the words that no party can be called.
 */
export function makingFormat(needs: Needs): Format {
  return {
    needsModel: true,
    leavesNoRecord: true,
    next(room) {
      const draft = draftIn(room);
      const asked = changeAskedIn(room);
      if (asked !== undefined) {
        const key = `${DRAFT}:${draft?.number ?? 0}`;
        // One at a time: a change that arrives meanwhile is made to the draft that comes out.
        return [
          {
            key: `${key}:${failuresIn(room).length}`,
            who: HOST_NAME,
            run: (context) => redraft(room, context, needs),
          },
        ];
      }
      if (!draft) {
        const { edit } = room.setup.options;
        return edit && !room.setup.unattended ? [showSaved(room, edit, needs)] : [];
      }
      if (room.setup.unattended) return [saveUnasked(room, draft.party, needs)];
      const shown = valueOf<Draft>(room, DRAFT)?.party;
      const codes = (party?: Party): string | undefined => party?.members.map(({ code }) => code).join();
      if (codes(shown) === codes(draft.party)) return [];
      return [
        announce(`recast:${draft.number}`, ...shownAs(room, draft.party, [draftText(draft.party, shown)])),
      ];
    },
    standing: (room) => (room.signals.some(({ name }) => name === SAVED) ? undefined : "failed"),
  };
}

/** The party as it would be saved now. */
export function draftIn(room: Room): Draft | undefined {
  const draft = room.setup.format === "create" ? valueOf<Draft>(room, DRAFT) : undefined;
  if (!draft) return undefined;
  const answer = room.signals.findLast(({ name, seq }) => name === REMEMBERS && seq > draft.upTo);
  const memory = answer ? answer.value === "on" : draft.party.memory;
  return { ...draft, party: { ...draft.party, members: room.setup.cast, memory } };
}

/** The first message that no draft answers yet. After a failure, it takes another message, or `more`. */
export function changeAskedIn(room: Room): number | undefined {
  const answered = valueOf<Draft>(room, DRAFT)?.upTo ?? room.since;
  const lines = talkAfter(room, answered).filter((line) => isForPersonas(line) && !line.earlier);
  const triedAt = Math.max(failuresIn(room).at(-1)?.seq ?? 0, room.stoppedAt);
  const cues = [...lines, ...room.signals.filter(({ name }) => name === "more")];
  return cues.some(({ seq }) => seq > triedAt) ? lines[0]?.seq : undefined;
}

/** The id of the party that saving would replace. */
const replacingIn = (room: Room): string | undefined =>
  (room.signals.findLast(({ name }) => name === SAVED)?.value as string | undefined) ??
  room.setup.options.edit;

async function redraft(room: Room, context: StepContext, needs: Needs): Promise<{ entries: NewEntry[] }> {
  const upTo = room.seq;
  const from = changeAskedIn(room) ?? upTo;
  const catalog = await needs.catalogFor(room);
  const replacing = replacingIn(room);
  const before = draftIn(room)?.party ?? (replacing === undefined ? undefined : catalog.findParty(replacing));
  const available = catalog.personas.slice(0, MOST_AVAILABLE);
  const revision = await context.answer(Revision, {
    role: "voice",
    maxTokens: 12_000,
    upTo,
    task: prompt("draft", {
      draft: before ? material("draft", JSON.stringify(forModel(before))) : "",
      available: material(
        "available",
        available.map(({ code, name, title }) => shorten(`${code}: ${name}, ${title}`, 120)).join("\n"),
      ),
      task: before ? prompt("change", { from }) : prompt("first"),
      craft: cardInstructions(),
      taken: listOf([HOST_NAME, ...room.people.map(({ name }) => JSON.stringify(name))], "disjunction"),
    }),
  });
  const verbs = room.setup.options.verbs?.split(",") ?? [];
  const { party, warnings } = revise(before ?? BLANK_PARTY, revision, {
    catalog,
    people: room.people,
    verbs,
    replacing,
  });
  const paragraphs = [
    asLabel(revision.say, 500),
    draftText(party, before),
    ...warnings.map((line) => `⚠️ ${line}`),
  ];
  return { entries: shownAs(room, party, paragraphs, upTo) };
}

const forModel = ({ name, scene, memory, openCast, members }: Party): unknown => ({
  name,
  scene,
  memory,
  open_cast: openCast,
  personas: members.map(({ code, name: called, icon, title, persona, probes }) => ({
    code,
    name: called,
    icon,
    title,
    card: persona,
    probes,
  })),
});

function shownAs(room: Room, party: Party, paragraphs: string[], upTo?: number): NewEntry[] {
  const last = valueOf<Draft>(room, DRAFT);
  const draft: Draft = { number: (last?.number ?? 0) + 1, party, upTo: upTo ?? last?.upTo ?? room.since };
  const { unattended, options } = room.setup;
  const scopes = (options.scopes?.split(",") ?? []) as Scope[];
  const asking = unattended
    ? []
    : [`${memoryQuestion(party.memory)} Write any changes in this thread, or save it.`];
  return [
    { type: "result", key: DRAFT, value: draft },
    { type: "changed", setup: { cast: party.members } },
    notice([...paragraphs, ...asking].filter(Boolean).join("\n\n"), {
      buttons: unattended ? undefined : draftButtons(draft.number, scopes, party.memory),
    }),
  ];
}

/** `edit` with no change yet shows the party as it is, and spends nothing. */
const showSaved = (room: Room, id: string, needs: Needs): Step => ({
  key: "show-saved",
  who: HOST_NAME,
  async run() {
    const party = (await needs.catalogFor(room)).findParty(id);
    return { entries: party ? shownAs(room, party, [draftText(party)]) : [] };
  },
});

const saveUnasked = (room: Room, party: Party, needs: Needs): Step => ({
  key: "save",
  who: HOST_NAME,
  async run() {
    await saveParty(needs.library, party, {
      scope: "channel",
      place: room.place,
      by: room.opened.by,
      moderator: needs.traitsAt(room.place).inShell === true,
    });
    const text = `Saved ${party.name} for this folder. Call it with \`${party.id} TOPIC\`, or change it with \`edit ${party.id}: CHANGES\`.`;
    return {
      entries: [
        { type: "signal", name: SAVED, value: party.id },
        notice(text, { documents: [partyFile(party)] }),
      ],
    };
  },
});
