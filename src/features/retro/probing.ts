import { z } from "zod";
import { MINUTE_MS } from "../../base/time.ts";
import { estimateTokens, shorten } from "../../base/wording.ts";
import type { Persona } from "../../cast/cast.ts";
import { chatSteps } from "../../chat/chat.ts";
import { undone } from "../../core/format/format.ts";
import { notice } from "../../core/log/entry.ts";
import { type Room, talkAfter } from "../../core/log/room.ts";
import { material } from "../../core/steps/material.ts";
import { speak } from "../../core/steps/speak.ts";
import { announce, type StepContext, type Step, stepFor } from "../../core/steps/step.ts";
import { Actions } from "../../memory/actions.ts";
import type { Memory } from "../../memory/memory.ts";
import { briefLine } from "../../memory/recall.ts";
import { madeFrom } from "../../memory/remembered.ts";
import { type Block, ModelError } from "../../models/call.ts";
import { t } from "./lines.ts";
import type { Note } from "./notes.ts";
import { FACILITATOR } from "./party.ts";
import { invitation, proposalsPost } from "./posts.ts";
import { prompt } from "./prompts.ts";
import { closedAt, noteSources, PROPOSALS, START, startOf, templateOf } from "./state.ts";
import { type Theme, themesOf, topThemes } from "./themes.ts";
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
  const proposing = proposeStep(room, memory);
  if (room.setup.unattended || closedAt(room, "probing")) return [proposing];
  const inviting = undone(room, [announce("retro/invited", invitation())]);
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
      cue: { speakers: [persona], text: themes.flatMap(({ notes }) => sampleOf(notes)).join("\n") },
    });
    return { entries };
  };
  return { key: `retro/probe/${angle}/${persona.code}`, who: persona.name, run };
}

const proposeStep = (room: Room, memory: Memory): Step =>
  stepFor(PROPOSALS, {
    who: t("facilitator"),
    async run(context) {
      const themes = topThemes(room);
      const sources = { first: room.opened.seq, last: room.seq };
      const proposals = await propose(context, themesBlock(room, themes), await earlierRetros(room, memory));
      await rememberThemes(room, memory, themes);
      const { unattended } = room.setup;
      const { text, buttons } = proposalsPost(proposals, unattended);
      const post =
        unattended && proposals.length === 0 ? [] : [notice(text, { buttons, sources, inTalk: true })];
      return { value: proposals, sources, entries: [START.acting.entry(undefined), ...post] };
    },
  });

/** People can name their own action items, so a model that fails here only leaves the list empty. */
async function propose(context: StepContext, themes: Block, earlier: Block[]): Promise<string[]> {
  try {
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
  } catch (error) {
    if (error instanceof ModelError && error.kind !== "cap") return [];
    throw error;
  }
}

function themesBlock(room: Room, themes: Theme[]): Block {
  const blocks = themes.map(({ title, notes, voters }) =>
    material("theme", sampleOf(notes).join("\n"), { title, notes: notes.length, votes: voters.size }),
  );
  const remarks = talkAfter(room, noteSources(room).last)
    .filter(({ type }) => type !== "notice")
    .slice(-MOST_REMARKS)
    .map(({ text }) => material("remark", shorten(text, 1_000)));
  return { kind: "text", text: [...blocks, ...remarks].join("\n") };
}

/** Nobody can say what went unwritten without seeing all that was written. */
function otherThemeBlocks(room: Room, chosen: Theme[]): Block[] {
  return themesOf(room)
    .filter(({ number, notes }) => notes.length > 0 && !chosen.some((theme) => theme.number === number))
    .map(({ title, notes }) => ({
      kind: "text",
      text: material("other-theme", sampleOf(notes, OTHER_THEME_TOKENS).join("\n"), { title }),
    }));
}

/** All the notes, or an even spread of them if they are too many. */
function sampleOf(notes: Note[], tokens = THEME_TOKENS): string[] {
  const texts = notes.map(({ text }) => shorten(text, 1_000));
  const stride = Math.ceil(estimateTokens(texts.join("\n")) / tokens);
  return texts.filter((_, index) => index % stride === 0);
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
  const seqs = new Set(named.flatMap(({ notes }) => notes.map(({ seq }) => seq)));
  const lines = room.talk.filter((line) => seqs.has(line.seq));
  const text = named.map(({ title }) => title).join("; ");
  await memory.add(room.place, [
    { type: THEMES, party: room.setup.party.id, text, ...madeFrom(room, lines), link: room.opened.link },
  ]);
}
