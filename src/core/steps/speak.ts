import { namesOfPeople } from "../../base/names.ts";
import { type Face, faceOf, type Persona } from "../../cast/cast.ts";
import { ModelError } from "../../models/call.ts";
import type { Said } from "../log/entry.ts";
import { HOST_NAME, isHeard, isSaid, RECENT_LINES, type Room } from "../log/room.ts";
import { modelOf } from "../log/seats.ts";
import { t } from "./lines.ts";
import { prompt } from "./prompts.ts";
import type { StepContext, Request } from "./step.ts";
import { type Turn, turnReader, type Voices } from "./turns.ts";

/** The part of a request that makes it this persona's: its card, the scene, who else is here, its model. */
export function speakAs(
  room: Room,
  persona: Persona,
  instruction: string,
): Pick<Request, "task" | "role" | "model" | "speakers"> {
  const task = prompt("speak", {
    name: persona.name,
    card: cardOf(persona),
    instruction,
    ...settingOf(room, [persona]),
  });
  return { task, role: "voice", model: modelOf(room, persona), speakers: [persona.name] };
}

/** The persona's own words in `text`, such as a structured answer's `say`, as a turn; none if it has none. */
export function ownTurn(room: Room, persona: Persona, text: string): Said[] {
  return turnReader(voicesOf(room, [persona]))(text).turns.map(saidOf);
}

export type Speech = Omit<Request, "task" | "role" | "model" | "speakers" | "onText"> & {
  instruction: string;
};

/** One call for one persona's turn, shown as a draft while it is written. No turn means that it passed. */
export async function speak(
  context: StepContext,
  room: Room,
  persona: Persona,
  speech: Speech,
): Promise<Said[]> {
  const { instruction, ...options } = speech;
  const read = turnReader(voicesOf(room, [persona]));
  const request = {
    cue: cueOf(room, [persona]),
    ...options,
    ...speakAs(room, persona, instruction),
    onText: (text: string) => context.draft(faceOf(persona), read(text, false).turns[0]?.text ?? ""),
  };
  return (await writeTurns(context, request, read)).map(saidOf);
}

/** One call for several voices. Each turn goes to `onTurn` as soon as it is complete. */
export async function speakTogether(
  context: StepContext,
  room: Room,
  speakers: Persona[],
  speech: Speech & { walkOns?: boolean; onTurn: (turn: Said) => Promise<void> },
): Promise<void> {
  const { instruction, walkOns, onTurn, ...options } = speech;
  const read = turnReader({ ...voicesOf(room, speakers), walkOns });
  const task = prompt("speak-several", {
    names: speakers.map(({ name }) => name).join(", ") || "the figures that this scene needs",
    cards: speakers.map(cardOf).join("\n"),
    instruction: walkOns ? `${instruction}\n${prompt("walk-ons")}` : instruction,
    ...settingOf(room, speakers),
  });

  const passedOn: Turn[] = [];
  let logging = Promise.resolve();
  let seen = "";
  let before: Turn[] = [];
  function passOn(turns: Turn[]): void {
    // If the call started over, those who spoke the first time do not speak again.
    const fresh = turns.filter((turn) => !before.some(({ speaker }) => speaker.code === turn.speaker.code));
    for (const turn of fresh.slice(passedOn.length - before.length, speakers.length + MOST_EXTRA_TURNS)) {
      passedOn.push(turn);
      logging = logging.then(() => onTurn(saidOf(turn)));
      logging.catch(() => {});
    }
  }
  function onText(text: string): void {
    if (!text.startsWith(seen)) before = [...passedOn];
    seen = text;
    const { turns, growing } = read(text, false);
    const draft = growing ? turns.pop() : undefined;
    passOn(turns);
    if (draft) context.draft(faceOf(draft.speaker), draft.text);
  }

  try {
    const request = {
      cue: cueOf(room, speakers),
      ...options,
      task,
      role: "voice" as const,
      model: speakers[0] && modelOf(room, speakers[0]),
      speakers: speakers.map(({ name }) => name),
      onText,
    };
    passOn(await writeTurns(context, request, read));
  } finally {
    await logging;
  }
}

/** How many turns one reply may hold beyond one for each speaker. */
const MOST_EXTRA_TURNS = 3;

async function writeTurns(
  context: StepContext,
  request: Request,
  read: ReturnType<typeof turnReader>,
): Promise<Turn[]> {
  for (const task of [request.task, `${request.task}\n${prompt("again")}`]) {
    const { turns, droppedWords } = read(await context.write({ ...request, task }));
    if (turns.length > 0 || !droppedWords) return turns;
  }
  throw new ModelError("malformed", t("wrongVoice"));
}

export const said = (speaker: Face, text: string, more?: Pick<Said, "buttons" | "documents">): Said => ({
  type: "said",
  speaker: faceOf(speaker),
  text,
  ...more,
});

const saidOf = ({ speaker, text }: Turn): Said => said(speaker, text);

function cardOf({ name, title, persona, capabilities }: Persona): string {
  return [`${[name, title].filter(Boolean).join(", ")}:`, persona, capabilities && `Good at: ${capabilities}`]
    .filter(Boolean)
    .join(" ");
}

function settingOf({ setup }: Room, speakers: Persona[]): Record<string, string> {
  const others = setup.cast.filter(({ code }) => !speakers.some((speaker) => speaker.code === code));
  return {
    scene: setup.party.scene,
    others: others.map(({ name }) => name).join(", "),
    language: setup.language ?? "",
  };
}

/** How much of each file the offline voice is given. */
const CUE_LENGTH = 100_000;

function voicesOf(room: Room, speakers: Persona[]): Voices {
  const recent = room.talk.slice(-RECENT_LINES);
  const personas = [...room.setup.cast, ...recent.filter(isSaid).map(({ speaker }) => speaker)];
  const people = [...room.people, ...recent.filter(isHeard).map(({ author }) => author)];
  return {
    speakers,
    silent: [...new Set(personas.map(({ name }) => name))],
    people: [...new Set([HOST_NAME, "Human", "Assistant", ...namesOfPeople(people)])],
  };
}

/** What people last said, with its files. */
function cueOf(room: Room, speakers: Persona[]): Request["cue"] {
  const heard = room.talk
    .slice(-RECENT_LINES)
    .filter(isHeard)
    .filter(({ to }) => to !== "nobody");
  const text = heard
    .slice(-2)
    .reverse()
    .flatMap(({ text: words, attachments = [] }) => [
      words,
      ...attachments.flatMap((file) => (file.kind === "text" ? file.text.slice(0, CUE_LENGTH) : [])),
    ]);
  return { speakers, text: text.join("\n"), messages: heard.slice(-2).map((line) => line.text) };
}
