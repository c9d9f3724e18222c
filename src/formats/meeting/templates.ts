import { readdirSync, readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { z } from "zod";
import { foldName } from "../../base/names.ts";

const FOLDER = new URL("../../../parties/meetings/", import.meta.url);

const templateSchema = z.object({
  name: z.string(),
  aliases: z.array(z.string()).default([]),
  experts: z.array(z.string()),
  pin_down: z.array(z.string()),
  cover: z.array(z.string()),
});

export type Template = z.infer<typeof templateSchema> & { id: string };

let templates: Template[] | undefined;

export const meetingTemplates = (): Template[] =>
  (templates ??= readdirSync(FOLDER)
    .filter((file) => file.endsWith(".toml"))
    .map((file) => ({
      id: file.replace(/\.toml$/, ""),
      ...templateSchema.parse(parse(readFileSync(new URL(file, FOLDER), "utf8"))),
    })));

export const findTemplate = (typed: string): Template | undefined =>
  meetingTemplates().find(({ id, name, aliases }) =>
    [id, name, ...aliases].map(foldName).includes(foldName(typed)),
  );
