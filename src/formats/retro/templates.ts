import { readdirSync, readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { z } from "zod";
import { foldName } from "../../base/names.ts";
import { wordsOf } from "../../base/wording.ts";

const FOLDER = new URL("../../../parties/retros/", import.meta.url);
const USUAL = "went-well";

const Template = z.object({
  name: z.string(),
  aliases: z.array(z.string()).default([]),
  cues: z.array(z.string()).default([]),
  /** The label of the anonymous form. */
  form: z.string().max(45),
  /** What the persona who looks for causes is to look for. */
  seek: z.string(),
  columns: z.array(z.object({ name: z.string(), question: z.string() })),
});

export type Template = z.infer<typeof Template> & { id: string };

let templates: Template[] | undefined;

export const retroTemplates = (): Template[] =>
  (templates ??= readdirSync(FOLDER)
    .filter((file) => file.endsWith(".toml"))
    .map((file) => ({
      id: file.replace(/\.toml$/, ""),
      ...Template.parse(parse(readFileSync(new URL(file, FOLDER), "utf8"))),
    })));

export const templateCalled = (typed: string): Template | undefined =>
  retroTemplates().find(({ id, name, aliases }) =>
    [id, name, ...aliases].some((known) => foldName(known) === foldName(typed)),
  );

/** The one that was named, else one whose cue is in `about`, else the usual one. */
export function templateFor(named: string | undefined, about = ""): Template {
  const words = wordsOf(about.slice(0, 500));
  const template =
    templateCalled(named ?? "") ??
    retroTemplates().find(({ cues }) => cues.some((cue) => words.includes(cue))) ??
    templateCalled(USUAL);
  if (!template) throw new Error(`parties/retros/${USUAL}.toml is missing`);
  return template;
}
