import { stemsOf } from "../base/likeness.ts";
import { promptFile } from "../base/prompt-file.ts";
import type { Persona } from "../cast/cast.ts";
import { type Call, ModelError, type Models } from "./call.ts";
import { t } from "./lines.ts";
import { changedLines, type Quotable, sentencesOf } from "./quotables.ts";
import { PASS } from "./replies/pass.ts";

const prompts = promptFile(new URL("offline.md", import.meta.url));

const COMMON_WORDS = new Set(
  `about and any are but can could did does for from had has have here how into its not one our out should
  that the their them then there they this was were what when where which who why will with would you your`.split(
    /\s+/,
  ),
);

/** The voice with no model: each persona puts the questions from its own card, and judges nothing. */
export const offlineModels: Models = {
  offline: true,
  castModels: [],
  async write(call, { signal }) {
    signal.throwIfAborted();
    const text = askProbes(call);
    call.onText?.(text);
    return text;
  },
  answer: () => Promise.reject(needsModel()),
  sizeOf: () => Promise.resolve(0),
  promptLimit: () => Infinity,
  modelFor: () => "offline",
  allows: (model) => model === "offline",
  modeFor: (mode) => mode,
};

const needsModel = (): ModelError => new ModelError("failed", t("needsModel"));

interface Line extends Quotable {
  stems: Set<string>;
}

function askProbes({ cue, prompt }: Call): string {
  if (!cue) throw needsModel();
  const changes = changedLines(cue.text);
  const quotables = changes.length > 0 ? changes : sentencesOf(cue.text);
  const lines = quotables.map((line) => ({ ...line, stems: stemsInCode(line.text) }));
  const general = prompts(changes.length > 0 ? "diff-questions" : "questions").split("\n");
  const said = prompt.shared.flatMap((block) => (block.kind === "text" ? block.text : []));
  const wholeMessages = (cue.messages ?? []).map(sentencesOf).filter(({ length }) => length === 1);
  const isWorthQuoting = ({ quote }: Line): boolean =>
    !wholeMessages.some(([only]) => only?.quote === quote) && !said.some((text) => text.includes(quote));
  const turns = cue.speakers.flatMap((speaker) => {
    const unasked = probesOf(speaker, general).filter((probe) => !said.some((text) => text.includes(probe)));
    const turn = turnOf(unasked, lines, isWorthQuoting);
    said.push(turn);
    return turn === "" ? [] : cue.speakers.length > 1 ? `${speaker.name}: ${turn}` : turn;
  });
  return turns.join("\n\n") || PASS;
}

function probesOf({ probes, title }: Persona, general: string[]): string[] {
  return probes?.length ? probes : [prompts("own-view", { title }), ...general].filter(Boolean);
}

/** The best question, and a second if another line calls for one. */
function turnOf(probes: string[], lines: Line[], isWorthQuoting: (line: Line) => boolean): string {
  const [best, ...others] = probes.map((probe) => bestLineFor(probe, lines)).sort((a, b) => b.fit - a.fit);
  if (!best) return "";
  const second = others.find(({ fit }) => fit > 0);
  if (second && second.line === best.line) second.line = undefined;
  return [best, second]
    .flatMap((asked) =>
      [asked?.line && isWorthQuoting(asked.line) ? asked.line.quote : [], asked?.probe ?? []].flat(),
    )
    .join("\n\n");
}

function bestLineFor(probe: string, lines: Line[]): { probe: string; line?: Line; fit: number } {
  const fits = lines.map(() => 0);
  for (const stem of stemsInCode(probe)) {
    const holders = lines.flatMap(({ stems }, index) => (stems.has(stem) ? index : []));
    // A word that is on every line says little about any of them.
    for (const index of holders) fits[index] = (fits[index] ?? 0) + 1 / Math.sqrt(holders.length);
  }
  const fit = Math.max(0, ...fits);
  return { probe, line: fit > 0 ? lines[fits.indexOf(fit)] : undefined, fit };
}

/** Rough stems, with names in code taken apart, so that `parseTokens` meets "token". */
const stemsInCode = (text: string): Set<string> =>
  stemsOf(
    text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2"),
    { letters: 6, ending: /(?<=...)(ing|ed|es|e|s)$/ },
    COMMON_WORDS,
  );

const THANKS = /^(?:(?:thanks?|thank you|thx|cheers|ok|okay|all|merci|danke|gracias|谢谢)[\s,.!]*)+$/i;

/** With no model to read it, only this is known to ask for nothing. */
export const isThanks = (text: string): boolean => text.length < 40 && THANKS.test(text);
