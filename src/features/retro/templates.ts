import { z } from "zod";
import { wordsOf } from "../../base/wording.ts";
import { Named, templatesIn } from "../../core/format/templates.ts";

const USUAL = "went-well";

const Template = Named.extend({
  cues: z.array(z.string()).default([]),
  /** The label of the anonymous form. */
  form: z.string().max(45),
  /** What the persona who looks for causes is to look for. */
  seek: z.string(),
  columns: z.array(z.object({ name: z.string(), question: z.string() })),
});

export type Template = z.infer<typeof Template> & { id: string };

const templates = templatesIn("retros", Template);
export const { all: retroTemplates, called: templateCalled } = templates;

/** The one that was named, else one whose cue is in `about`, else the usual one. */
export function templateFor(named: string | undefined, about = ""): Template {
  const words = wordsOf(about.slice(0, 500));
  const template =
    templateCalled(named ?? "") ??
    templates.find(({ cues }) => cues.some((cue) => words.includes(cue))) ??
    templateCalled(USUAL);
  if (!template) throw new Error(`parties/retros/${USUAL}.toml is missing`);
  return template;
}
