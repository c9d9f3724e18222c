import { z } from "zod";
import { MINUTE_MS } from "../../base/time.ts";
import { shorten } from "../../base/wording.ts";
import type { Persona } from "../../cast/cast.ts";
import { chatSteps } from "../../chat/chat.ts";
import { undone } from "../../core/format/format.ts";
import { type Derived, type NewEntry, notice } from "../../core/log/entry.ts";
import { type Room, talkAfter } from "../../core/log/room.ts";
import { material } from "../../core/steps/material.ts";
import { speak } from "../../core/steps/speak.ts";
import { announce, type StepContext, type Step, stepFor } from "../../core/steps/step.ts";
import { Actions } from "../../memory/actions.ts";
import type { Memory } from "../../memory/memory.ts";
import { briefLine } from "../../memory/recall.ts";
import { madeFrom } from "../../memory/remembered.ts";
import type { Block } from "../../models/call.ts";
import { t } from "./lines.ts";
import { SIGNED_NOTE } from "./notes.ts";
import { FACILITATOR } from "./party.ts";
import { proposalsPost, proposeButton } from "./posts.ts";
import { prompt } from "./prompts.ts";
import { closedAt, INVITED, notesIn, PROPOSALS, START, startOf, templateOf } from "./state.ts";
import { sampleOf, type Theme, themesOf, topThemes } from "./themes.ts";
import type { RetroParts } from "./writing-and-voting.ts";

const MOST_PROBERS = 3;
const MOST_PROPOSALS = 4;
/** However long the retro, a probe reads this much of each theme. */
const THEME_TOKENS = 6_000;
const OTHER_THEME_TOKENS = 1_000;
const MOST_REMARKS = 30;
/** People have finished answering the probes once nobody has written for this long. */
const PAUSE_MS = 5 * MINUTE_MS;
/** The type of the memory entry that holds a retro's top themes. */
const THEMES = "retro-themes";

const Proposals = z.object({ actions: z.array(z.string()) });

/** The personas probe side by side, each from one angle. People answer, and the proposals have heard them all. */
export function probingSteps(room: Room, { memory, lifetimes }: RetroParts): Step[] {
  const { cast } = room.setup;
  const facilitator = cast.find(({ code }) => code === FACILITATOR);
  const others = cast.filter((persona) => persona !== facilitator).slice(0, MOST_PROBERS);
  const probes = undone(room, [
    ...(others.length > 0 ? others : cast).map((persona, index) =>
      probeStep(room, memory, persona, index % 2 === 0 ? "causes" : "unsaid"),
    ),
    ...(facilitator ? [probeStep(room, memory, facilitator, "again")] : []),
  ]);
  if (probes.length > 0) return probes;
  // People can name their own action items, so proposals that have failed hold nothing up.
  if (PROPOSALS.logged(room))
    return [
      { key: "retro/no-proposals", run: async () => ({ entries: await actingEntries(room, memory, []) }) },
    ];
  const proposing = proposeStep(room, memory);
  if (room.setup.unattended || closedAt(room, "probing")) return [proposing];
  // The last release invited people only after the probes.
  const invitation = notice(t("probing.invitation"), { buttons: [proposeButton()] });
  const inviting = undone(room, [announce(INVITED.key, invitation)]);
  if (inviting.length > 0) return inviting;
  const talk = chatSteps(room, startOf(room, "probing"));
  // No pause in a retro outlasts an idle room, unless people set a deadline.
  return [...talk, { ...proposing, at: room.activeAt + Math.min(PAUSE_MS, lifetimes.idleMs) }];
}

function probeStep(room: Room, memory: Memory, persona: Persona, angle: "causes" | "unsaid" | "again"): Step {
  const run: Step["run"] = async (context) => {
    const earlier = await earlierRetros(room, memory);
    if (angle === "again" && (earlier.length === 0 || context.offline)) return {};
    const themes = topThemes(room);
    const entries = await speak(context, room, persona, {
      instruction: `${prompt(angle, { seek: templateOf(room).seek })}\n${prompt("blameless")}`,
      // The talk says who wrote what, so the personas are given the notes without it.
      upTo: 0,
      material: [
        themesBlock(room, themes),
        ...(angle === "again" ? earlier : []),
        ...(angle === "unsaid" ? otherThemeBlocks(room, themes) : []),
      ],
      cue: { speakers: [persona], text: themes.map((theme) => sampleOf(theme, THEME_TOKENS)).join("\n") },
    });
    return { entries };
  };
  return { key: `retro/probe/${angle}/${persona.code}`, who: persona.name, run };
}

export const proposeStep = (room: Room, memory: Memory): Step =>
  stepFor(PROPOSALS, {
    who: t("facilitator"),
    async run(context) {
      const sources = { first: room.opened.seq, last: room.seq };
      const proposals = context.offline
        ? []
        : await propose(context, themesBlock(room, topThemes(room)), await earlierRetros(room, memory));
      return { value: proposals, sources, entries: await actingEntries(room, memory, proposals, sources) };
    },
  });

/** The phase has begun already if this is a second try. */
async function actingEntries(
  room: Room,
  memory: Memory,
  proposals: string[],
  sources?: Derived["sources"],
): Promise<NewEntry[]> {
  const { unattended } = room.setup;
  const { text, ...more } = proposalsPost(proposals, unattended);
  const post = unattended && proposals.length === 0 ? [] : [notice(text, { ...more, sources, inTalk: true })];
  if (START.acting.logged(room)) return post;
  await rememberThemes(room, memory, topThemes(room));
  return [START.acting.entry(undefined), ...post];
}

async function propose(context: StepContext, themes: Block, earlier: Block[]): Promise<string[]> {
  const task = prompt("propose", {
    most: MOST_PROPOSALS,
    earlier: earlier.length > 0 ? prompt("not-again") : "",
  });
  const { actions } = await context.answer(Proposals, {
    role: "record",
    task,
    upTo: 0,
    material: [themes, ...earlier],
  });
  return [...new Set(actions.map((text) => shorten(text, 200)))].filter(Boolean).slice(0, MOST_PROPOSALS);
}

function themesBlock(room: Room, themes: Theme[]): Block {
  const blocks = themes.map((theme) => {
    const { title, notes, voters } = theme;
    return material("theme", sampleOf(theme, THEME_TOKENS), {
      title,
      notes: notes.length,
      votes: voters.size,
    });
  });
  const noted = new Set(notesIn(room).map(({ seq, doubtful }) => !doubtful && seq));
  const remarks = talkAfter(room, startOf(room, "sorting"))
    .filter(({ type, seq }) => type !== "notice" && !noted.has(seq))
    .slice(-MOST_REMARKS)
    .map(({ text }) => material("remark", shorten(text, 1_000)));
  return { kind: "text", text: [...blocks, ...remarks].join("\n") };
}

/** Nobody can say what went unwritten without seeing all that was written. */
function otherThemeBlocks(room: Room, chosen: Theme[]): Block[] {
  return themesOf(room)
    .filter(({ number, notes }) => notes.length > 0 && !chosen.some((theme) => theme.number === number))
    .map((theme) => ({
      kind: "text",
      text: material("other-theme", sampleOf(theme, OTHER_THEME_TOKENS), { title: theme.title }),
    }));
}

async function earlierRetros({ place, opened }: Room, memory: Memory): Promise<Block[]> {
  if (!(await memory.isOn(place))) return [];
  const themes = (await memory.list(place)).filter(({ type }) => type === THEMES).slice(-3);
  const open = (await new Actions(memory).open(place)).filter(({ at }) => at < opened.at).slice(0, 20);
  const lines = [...themes, ...open].map(briefLine);
  return lines.length > 0 ? [{ kind: "text", text: material("last-time", lines.join("\n")) }] : [];
}

async function rememberThemes(room: Room, memory: Memory, themes: Theme[]): Promise<void> {
  const named = themes.filter(({ rest }) => !rest);
  if (!room.setup.memory || named.length === 0) return;
  const seqs = new Set(named.flatMap(({ notes }) => notes.flatMap(({ seq }) => seq ?? [])));
  const lines = room.talk.filter((line) => seqs.has(line.seq));
  const text = named.map(({ title }) => title).join("; ");
  // A form's notes are no lines of the talk, but the titles must go with them too.
  const { people = [], source } = madeFrom(room, lines);
  const signers = SIGNED_NOTE.all(room).flatMap(({ seq, by }) => (by && seqs.has(seq) ? by.id : []));
  const made = {
    people: [...new Set([...people, ...signers])],
    source: { ...source, room: room.key, seqs: [...seqs], at: room.opened.at },
  };
  await memory.add(room.place, [
    { type: THEMES, party: room.setup.party.id, text, ...made, link: room.opened.link },
  ]);
}
