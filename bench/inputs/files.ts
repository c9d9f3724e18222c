import { stringify } from "smol-toml";
import type { FakeFile } from "../../test/fakes/chat.ts";
import { range } from "../harness/measuring.ts";
import { dice, prose, remark, wordsFrom } from "./prose.ts";

const LINES_A_FILE = 100;

export const briefOf = (tokens: number): FakeFile => ({ name: "brief.txt", bytes: prose(tokens, "brief") });

export const notesOf = (count: number): FakeFile => ({
  name: "notes.txt",
  bytes: range(count)
    .map((at) => remark(`note ${at}`))
    .join("\n"),
});

/** So many lines of code, 100 to a file. A longer list starts with the files of a shorter one. */
export function sourceFiles(lines: number): { path: string; lines: string[] }[] {
  const word = wordsFrom("code");
  return range(lines / LINES_A_FILE).map((file) => ({
    path: `src/${word()}/${word()}-${file}.ts`,
    lines: range(LINES_A_FILE).map((at) => `  const ${word()}${at} = await ${word()}(${word()}, ${file});`),
  }));
}

export const repositoryOf = (files: number): FakeFile[] =>
  sourceFiles(files * LINES_A_FILE).map(({ path, lines }) => ({ name: path, bytes: lines.join("\n") }));

/** So many lines in its hunks: a quarter removed, a quarter added and half unchanged. */
export function diffOf(lines: number): FakeFile & { bytes: string } {
  const sections = sourceFiles(lines).flatMap(({ path, lines: own }) => [
    `diff --git a/${path} b/${path}`,
    `--- a/${path}`,
    `+++ b/${path}`,
    `@@ -1,${own.length * 0.75} +1,${own.length * 0.75} @@`,
    ...own.map((line, at) => " -+ "[at % 4] + line),
  ]);
  return { name: "change.diff", bytes: `${sections.join("\n")}\n` };
}

/** The files on one side of that diff. */
export const sideOf = (lines: number, side: "before" | "after"): FakeFile[] =>
  sourceFiles(lines).map(({ path, lines: own }) => ({
    name: path,
    bytes: `${own.filter((_, at) => at % 4 !== (side === "before" ? 2 : 1)).join("\n")}\n`,
  }));

export function tableOf(rows: number): FakeFile {
  const [roll, word] = [dice("customers"), wordsFrom("customers")];
  const oneOf = (...choices: string[]): string => choices[roll(choices.length)];
  const lines = range(rows).map((row) => [
    `${oneOf("Priyanka", "Tobiasz", "Ngozi", "Ximena")} ${oneOf("Okonkwo", "Lindqvist", "Yamamoto")}`,
    `customer${row}@example.com`,
    oneOf("Free", "Team", "Enterprise"),
    oneOf("save time", "cut costs", "pass an audit", "grow faster"),
    roll(5000),
    1 + roll(400),
    `202${roll(7)}-0${1 + roll(9)}-1${roll(10)}`,
    `"${oneOf("setup is slow", "pricing feels steep", "reports confuse us")}, ${word()} ${word()} ${word()}"`,
  ]);
  const headings = "Name,Email,Plan,Goal,Budget,Seats,Joined,Pain";
  return { name: "customers.csv", bytes: [headings, ...lines].join("\n") };
}

export function partyFileOf(id: string, members: number): FakeFile {
  const personas = range(members).map((at) => ({
    code: `${id}-member-${at}`,
    name: `Member ${at} of ${id}`,
    icon: "🦉",
    title: "Adviser",
    persona: prose(250, `${id} ${at}`),
  }));
  const party = { id, name: `The ${id}`, scene: prose(60, id), members: personas.map(({ code }) => code) };
  return {
    name: `${id}.toml`,
    bytes: stringify({ workflow: { party_groups: [party], party_members: personas } }),
  };
}
