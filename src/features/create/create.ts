import { promptFile } from "../../base/prompt-file.ts";
import { listOf, shorten } from "../../base/wording.ts";
import { BLANK_PARTY, type Party } from "../../cast/cast.ts";
import { partyFile } from "../../cast/export.ts";
import { asLabel } from "../../cast/label.ts";
import { cardInstructions } from "../../chat/card.ts";
import { scopesAt } from "../../core/commands/ownership.ts";
import type { FeatureContext } from "../../core/feature.ts";
import { failuresIn } from "../../core/format/cues.ts";
import type { Format } from "../../core/format/format.ts";
import { type NewEntry, notice } from "../../core/log/entry.ts";
import { HOST_NAME, type Room } from "../../core/log/room.ts";
import { material } from "../../core/steps/material.ts";
import { announce, type StepContext, type Step } from "../../core/steps/step.ts";
import { changeAskedIn, DRAFT, draftIn, editingIn, SAVED } from "./draft.ts";
import { t } from "./lines.ts";
import { draftButtons, draftText } from "./posts.ts";
import { revise, Revision } from "./revise.ts";
import { saveParty } from "./saving.ts";

const prompt = promptFile(new URL("prompts.md", import.meta.url));

const MOST_AVAILABLE = 60;

type Needs = Pick<FeatureContext, "library" | "catalogFor" | "traitsAt" | "verbNames">;

/**
 * The host drafts a party and takes changes until it is saved. The draft's members are the room's cast, so
 * `summon` and `dismiss` change it too.
 */
export function draftingFormat(needs: Needs): Format {
  return {
    needsModel: true,
    leavesNoRecord: true,
    helpNow: () => ({ text: t("now.drafting") }),
    next(room) {
      const draft = draftIn(room);
      const asked = changeAskedIn(room);
      if (asked !== undefined) {
        const key = `${DRAFT.key}:${draft?.number ?? 0}:${failuresIn(room).length}`;
        // One at a time: a change that arrives meanwhile is made to the draft that comes out.
        return [{ key, who: HOST_NAME, run: (context) => redraft(room, context, needs) }];
      }
      if (!draft) {
        const { edit } = editingIn(room);
        return edit && !room.setup.unattended ? [showSaved(room, edit, needs)] : [];
      }
      if (room.setup.unattended) return [saveUnattended(room, draft.party, needs)];
      const shown = DRAFT.read(room)?.party;
      const codes = (party?: Party): string | undefined => party?.members.map(({ code }) => code).join();
      if (codes(shown) === codes(draft.party)) return [];
      return [
        announce(`recast:${draft.number}`, ...shownAs(room, draft.party, [draftText(draft.party, shown)])),
      ];
    },
    runStatus: (room) => (SAVED.all(room).length > 0 ? undefined : "failed"),
  };
}

/** The id of the party that saving would replace. */
const replacingIn = (room: Room): string | undefined => SAVED.all(room).at(-1)?.value ?? editingIn(room).edit;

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
  const { party, warnings } = revise(before ?? BLANK_PARTY, revision, {
    catalog,
    people: room.people,
    verbs: needs.verbNames(),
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
  const last = DRAFT.read(room);
  const draft = { number: (last?.number ?? 0) + 1, party, upTo: upTo ?? last?.upTo ?? room.since };
  const { unattended } = room.setup;
  const scopes = editingIn(room).onlyForOpener ? ["me" as const] : scopesAt(room);
  const asking = unattended ? [] : [t(party.memory ? "askMemoryOff" : "askMemoryOn")];
  return [
    DRAFT.entry(draft),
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

const saveUnattended = (room: Room, party: Party, needs: Needs): Step => ({
  key: "save",
  who: HOST_NAME,
  async run() {
    await saveParty(needs.library, party, {
      scope: "channel",
      place: room.place,
      by: room.opened.by,
      moderator: needs.traitsAt(room.place).inShell === true,
    });
    const text = t("savedForFolder", { name: party.name, id: party.id });
    return {
      entries: [SAVED.entry(undefined, party.id), notice(text, { documents: [partyFile(party)] })],
    };
  },
});
