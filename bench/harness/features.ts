// What a person does to use each feature, at two sizes, in a chat and in a terminal.
import { delimiter } from "node:path";
import type { FakeFile } from "../../test/fakes/chat.ts";
import { briefOf, diffOf, notesOf, partyFileOf, repositoryOf, tableOf } from "../inputs/files.ts";
import { folderOf } from "./folder.ts";
import type { Settings } from "./partyline.ts";
import { byPersona, fileNamed, type Thread, type Wanted } from "./thread.ts";

export interface Feature {
  name: string;
  sizes: [small: number, large: number];
  unit: string;
  /** What the operator has to set up for it. */
  settings?(): Settings;
  /** What is already there when the clock starts. */
  prepare?(thread: Thread, size: number): Promise<void>;
  /** Resolves to the time that the person waited. */
  inChat(thread: Thread, size: number): Promise<number>;
  /** For `partyline ask`, whose output must then match `shows`. */
  inTerminal?(size: number): { words: string[]; file: FakeFile; shows: RegExp };
}

const QUESTION = "what do you make of this?";
const AGENDA = [
  "offer a trial",
  "charge by seat",
  "bill yearly",
  "drop the free plan",
  "add a reseller",
  "raise prices",
];
const REPOSITORY_FILES: Feature["sizes"] = [20, 2000];
const TOKENS_A_MESSAGE = 25;

const agendaOf = (items: number): string =>
  AGENDA.slice(0, items)
    .map((item) => `Should we ${item}?`)
    .join(" ");

/** A command in a room where people have been talking, which is done at so many `posts`. */
const saidInRoom = (name: string, command: string, posts: number, wanted: Wanted): Feature => ({
  name,
  sizes: [10, 300],
  unit: "messages",
  prepare: async (thread, messages) => (await thread.openRoom()).chatter(messages),
  async inChat(thread) {
    await thread.say(command);
    return thread.msUntil(posts, wanted);
  },
});

const talkOf = (messages: number): FakeFile => briefOf(messages * TOKENS_A_MESSAGE);

export const retro: Feature = {
  name: "retro",
  sizes: [20, 500],
  unit: "notes",
  prepare: (thread, notes) => thread.chatter(notes),
  async inChat(thread) {
    await thread.say("@Party retro");
    const began = thread.actedAt;
    await thread.press("Close writing");
    await thread.press("Close voting");
    await thread.press("Propose actions");
    const [proposals] = await thread.posts(1, /What will we change/);
    return proposals.at - began;
  },
  inTerminal: (notes) => ({ words: ["retro"], file: notesOf(notes), shows: /rollback button/ }),
};

export const meeting: Feature = {
  name: "meeting",
  sizes: [1, 3],
  unit: "items",
  async inChat(thread, items) {
    await thread.command(`meeting --non-interactive ${agendaOf(items)}`);
    return thread.msUntil(items, /Consensus · A/);
  },
  inTerminal: (items) => ({ words: ["meeting", agendaOf(items)], file: briefOf(100), shows: /Consensus/ }),
};

export const FEATURES: Feature[] = [
  {
    name: "mention",
    sizes: [100, 50_000],
    unit: "tokens",
    async inChat(thread, tokens) {
      await thread.say(`@Mary ${QUESTION}`, [briefOf(tokens)]);
      return thread.msUntil(1, byPersona);
    },
    inTerminal: (tokens) => ({ words: ["@Mary", QUESTION], file: briefOf(tokens), shows: /Mary/ }),
  },
  saidInRoom("switch", "@Party switch anti-consensus-club", 4, byPersona),
  {
    ...saidInRoom("wrap-up", "@Party end --no-keepsake", 1, fileNamed(".md")),
    inTerminal: (messages) => ({ words: ["team", QUESTION], file: talkOf(messages), shows: /made of it/ }),
  },
  {
    ...saidInRoom("keepsake", "@Party end", 1, fileNamed(".html")),
    inTerminal: (messages) => ({
      words: ["team", QUESTION, "--out", "."],
      file: talkOf(messages),
      shows: /\.html/,
    }),
  },
  {
    name: "review",
    sizes: [100, 10_000],
    unit: "lines",
    async inChat(thread, lines) {
      await thread.command("code-review-crew", [diffOf(lines)]);
      return thread.msUntil(1, /Review: \d+ finding/);
    },
    inTerminal: (lines) => ({
      words: ["code-review-crew"],
      file: diffOf(lines),
      shows: /Review: \d+ finding/,
    }),
  },
  retro,
  meeting,
  {
    name: "audit",
    sizes: REPOSITORY_FILES,
    unit: "files",
    settings: () => ({
      PARTY_AUDIT_REPOS: REPOSITORY_FILES.map(
        (files) => `repo-${files}=${folderOf(repositoryOf(files))}`,
      ).join(delimiter),
    }),
    async inChat(thread, files) {
      await thread.command(`audit --repo repo-${files} --steer auto the billing code`);
      return thread.msUntil(1, fileNamed("final.md"));
    },
    inTerminal: (files) => ({
      words: ["audit", "--repo", `repo-${files}`, "the billing code"],
      file: briefOf(100),
      shows: /## Findings/,
    }),
  },
  {
    name: "focus",
    sizes: [200, 50_000],
    unit: "rows",
    async inChat(thread, rows) {
      await thread.command(`focus ${QUESTION}`, [tableOf(rows)]);
      return thread.msUntil(3, byPersona);
    },
    inTerminal: (rows) => ({ words: ["focus", QUESTION], file: tableOf(rows), shows: /in 3 segments/ }),
  },
  {
    name: "import",
    sizes: [3, 50],
    unit: "personas",
    async inChat(thread, members) {
      await thread.command("import", [partyFileOf("panel", members)]);
      return thread.msUntil(1, /Imported/);
    },
    inTerminal: (members) => ({ words: ["import"], file: partyFileOf("panel", members), shows: /Imported/ }),
  },
];
