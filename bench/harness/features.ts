// What a person does to use each feature, at two sizes, in a chat, a terminal and a coding agent.
import { delimiter } from "node:path";
import type { NewMemory } from "../../src/memory/remembered.ts";
import type { FakeFile } from "../../test/fakes/chat.ts";
import type { FakeModel, ModelRequest } from "../../test/fakes/model/model.ts";
import { article, type startSite } from "../../test/fakes/site.ts";
import { briefOf, diffOf, notesOf, partyFileOf, repositoryOf, sideOf, tableOf } from "../inputs/files.ts";
import { prose, remark } from "../inputs/prose.ts";
import { folderOf } from "./folder.ts";
import { range } from "./measuring.ts";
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
  /** What the channel's memory holds by then. */
  remembered?(size: number): NewMemory[];
  /** True of one of its model requests, where the answer alone does not show that the work was done. */
  sends?(request: ModelRequest, size: number): boolean;
  /** Resolves to the time that the person waited. */
  inChat(thread: Thread, size: number): Promise<number>;
  /** For `partyline ask`, whose output must then match `shows`. `first` is asked off the clock. */
  inTerminal?(size: number): { first?: string[]; words: string[]; file?: FakeFile; shows: RegExp };
  /** A call of an MCP tool, in a checkout in which `files` are not committed. */
  inAgent?(size: number): {
    tool: string;
    input: Record<string, unknown>;
    committed?: FakeFile[];
    files: FakeFile[];
    shows: RegExp;
  };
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

const listRepositories = (): Settings => ({
  PARTY_AUDIT_REPOS: REPOSITORY_FILES.map((files) => `repo-${files}=${folderOf(repositoryOf(files))}`).join(
    delimiter,
  ),
});

/** Five separate voices. An MCP call takes no mode or model. */
const round = (name: string, flags: string[] = []): Feature => {
  const words = ["team", "--mode", "subagent", ...flags, QUESTION];
  return {
    name,
    sizes: [100, 50_000],
    unit: "tokens",
    sends: ({ speakers }) => speakers.join() === "Winston",
    async inChat(thread, tokens) {
      await thread.command(words.join(" "), [briefOf(tokens)]);
      return thread.msUntil(5, byPersona);
    },
    inTerminal: (tokens) => ({ words, file: briefOf(tokens), shows: /Winston/ }),
  };
};

/** Noting one more, and listing them all. A terminal has nobody to make a commitment, so it only lists. */
function commitments(type: "decision" | "action", noting: string, heading: string): Feature[] {
  const owner = type === "action" ? { name: "Lee" } : undefined;
  const listing = `${type}s`;
  const listOf = (count: number): RegExp => new RegExp(`${count.toLocaleString("en")} ${heading}`);
  const timing = (name: string, words: string, shows: (count: number) => RegExp): Feature => ({
    name,
    sizes: [5, 1000],
    unit: listing,
    remembered: (count) =>
      range(count).map((at) => ({ type, text: remark(`${type} ${at}`), by: "Lee", owner, confirmed: true })),
    async inChat(thread, count) {
      await thread.say(`@Party ${words}`);
      return thread.msUntil(1, shows(count));
    },
  });
  return [
    timing(noting, `${noting} ship the beta by tomorrow`, () => /ship the beta/),
    {
      ...timing(listing, listing, listOf),
      inTerminal: (count) => ({ words: [listing], shows: listOf(count) }),
    },
  ];
}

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

const FEATURES: Feature[] = [
  {
    name: "mention",
    sizes: [100, 50_000],
    unit: "tokens",
    async inChat(thread, tokens) {
      await thread.say(`@Mary ${QUESTION}`, [briefOf(tokens)]);
      return thread.msUntil(1, byPersona);
    },
    inTerminal: (tokens) => ({ words: ["@Mary", QUESTION], file: briefOf(tokens), shows: /Mary/ }),
    inAgent: (tokens) => ({
      tool: "ask_party",
      input: { topic: QUESTION, party: "Mary", files: ["brief.txt"] },
      files: [briefOf(tokens)],
      shows: /"speaker":"Mary"/,
    }),
  },
  round("round"),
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
    inAgent: (lines) => ({
      tool: "review_changes",
      input: {},
      committed: sideOf(lines, "before"),
      files: sideOf(lines, "after"),
      shows: /Review: [1-9]\d* finding/,
    }),
  },
  retro,
  meeting,
  {
    name: "audit",
    sizes: REPOSITORY_FILES,
    unit: "files",
    settings: listRepositories,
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
  ...commitments("decision", "decide", "decisions"),
  ...commitments("action", "action", "open action items"),
  {
    name: "repository",
    sizes: REPOSITORY_FILES,
    unit: "files",
    settings: listRepositories,
    async prepare(thread, files) {
      await thread.chat.command({ channel: thread.channel }, "Morgan", `settings repo repo-${files}`);
      await thread.posts(1, /linked to repo/);
    },
    sends: ({ toolResults }) => toolResults.some((result) => /^src\/\S+:51 /.test(result)),
    async inChat(thread) {
      await thread.say(`@Winston ${QUESTION}`);
      return thread.msUntil(1, byPersona);
    },
    inTerminal: (files) => ({
      first: ["settings", "repo", `repo-${files}`],
      words: ["@Winston", QUESTION],
      shows: /Winston/,
    }),
  },
];

/** All of them, with those that need a web site or a model that speaks Chat Completions. */
export function featuresWith(site: Awaited<ReturnType<typeof startSite>>, other: FakeModel): Feature[] {
  const paragraphsOf = (tokens: number): string[] =>
    range(tokens / 100).map((at) => prose(100, `page ${at}`));
  function questionOn(tokens: number): string {
    site.pages[`/${tokens}`] = article(paragraphsOf(tokens).join("</p><p>"));
    return `${QUESTION} ${site.url}/${tokens}`;
  }
  return [
    ...FEATURES,
    {
      name: "link",
      sizes: [100, 50_000],
      unit: "tokens",
      settings: () => site.env,
      sends: ({ text }, tokens) => text.includes(prose(100, `page ${tokens / 100 - 1}`)),
      async inChat(thread, tokens) {
        await thread.say(`@Mary ${questionOn(tokens)}`);
        return thread.msUntil(1, byPersona);
      },
      inTerminal: (tokens) => ({ words: ["@Mary", questionOn(tokens)], shows: /Mary/ }),
    },
    {
      ...round("Chat Completions", ["--model", "lab/gpt-5"]),
      settings: () => ({ ...other.provider("lab"), PARTY_ALLOWED_MODELS: "lab/gpt-5" }),
      sends: ({ model, speakers }) => model === "gpt-5" && speakers.length > 0,
    },
  ];
}
