import { sha256 } from "../../../base/digest.ts";
import { cutTo } from "../../../base/lists.ts";
import { Problem } from "../../../base/problem.ts";
import { countOf, listOf, shorten } from "../../../base/wording.ts";
import {
  type Catalog,
  type FileProblem,
  labelOf,
  type Party,
  type Persona,
  unseated,
} from "../../../cast/cast.ts";
import { partyFile } from "../../../cast/export.ts";
import { importFile } from "../../../cast/import.ts";
import { checkSize } from "../../../cast/layer.ts";
import type { Change, Saved, Scope } from "../../../cast/saved.ts";
import type { Upload } from "../../../material/upload.ts";
import { isImpostor } from "../../log/room.ts";
import { argumentOf, isOneWord } from "../grammar.ts";
import { exportMemory, importMemlog, isMemlog, projectMemlog } from "../memlogs.ts";
import { partyCalled, personaCalled, unknownParty } from "../names.ts";
import { changeIn, objections, scopeCalled } from "../ownership.ts";
import { reply, type VerbRequest, type Services, type Verb } from "../verb.ts";

const SCOPE_WORDS: Record<Scope, string> = {
  channel: "for this channel",
  workspace: "for the workspace",
  me: "just for you",
};

const MOST_FILES = 20;
const MOST_LISTED = 12;
const LARGEST_FILE = 8_000_000;

const MEMORY = /^(?:(?:the|this|our) )?(?:channel's )?(?:memory|memlog)(?: (?:of |for |into |from )?(.+))?$/i;

/** What follows `import`: a scope, or for a memlog its party. Nothing if the words are neither. */
function importTarget(
  rest: string,
  catalog: Catalog,
): { scope: Scope; party?: Party; isMemory?: boolean } | undefined {
  const words = argumentOf(rest).replace(/^(?:this|these|it)(?: (?:files?|party|cards?))?(?: |$)/i, "");
  const scope = scopeCalled(words);
  if (scope) return { scope };
  const [isMemory, named] = MEMORY.exec(words) ?? [];
  if (isMemory && named === undefined) return { scope: "channel", isMemory: true };
  const party = partyCalled(catalog, named ?? words.replace(/^(?:into|for|to) /i, ""));
  return party && { scope: "channel", party, isMemory: isMemory !== undefined };
}

const importVerb: Verb = {
  names: ["import"],
  takes: "[for the workspace|for me]",
  about: "add the attached party file, Character Card or memlog",
  fits: (rest, { catalog, uploads }) =>
    importTarget(rest, catalog) !== undefined || uploads.some(({ name }) => name === rest),
  async run(rest, request, services) {
    const { scope = "channel", party, isMemory } = importTarget(rest, request.catalog) ?? {};
    const { uploads } = request;
    if (uploads.length === 0 && isMemory) return reply(await projectMemlog(party, request, services));
    if (uploads.length === 0)
      throw new Problem(
        "Attach a file to `import`: a party (.toml), a Character Card (.json or .png) or a memlog (.md).",
      );
    if (uploads.length > MOST_FILES) throw new Problem(`Import at most ${MOST_FILES} files at a time.`);

    const reports: string[] = [];
    let problem = true;
    // People before parties, so that a party finds the cards that came with it.
    const isToml = ({ name }: Upload): number => Number(/\.toml$/i.test(name));
    for (const upload of uploads.toSorted((a, b) => isToml(a) - isToml(b))) {
      try {
        checkSize(upload.name, upload.size);
        const bytes = await upload.read(LARGEST_FILE);
        if (isMemlog(upload.name) && scope !== "channel")
          throw new Problem("A memlog goes into this channel's memory only: say just `import`.");
        reports.push(
          await (isMemlog(upload.name) || isMemory
            ? importMemlog(bytes, party, request, services)
            : importCast(bytes, upload.name, scope, request, services)),
        );
        problem = false;
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        reports.push(`${shorten(upload.name, 80)} was not imported. ${error.message}`);
      }
    }
    return reply(reports.join("\n\n"), { problem });
  },
};

const some = (lines: string[]): string[] => cutTo(lines, MOST_LISTED, (more) => `${more} more`);

const problemText = ({ line, message }: FileProblem): string => (line ? `Line ${line}: ${message}` : message);

async function importCast(
  bytes: Uint8Array,
  file: string,
  scope: Scope,
  request: VerbRequest,
  services: Services,
): Promise<string> {
  const { library } = services;
  const catalog = await library.catalog(services.viewOf(request.place, request.author));
  const found = importFile(bytes, file === "stdin" ? "stdin.toml" : file, catalog, (model) =>
    services.models.allows(model),
  );
  const host = found.personas.find(({ name }) => isImpostor(name, []));
  if (host) throw new Problem(`${host.name} is the host's name: give that persona another.`);

  // Only a persona who sits in none of the file's parties takes its name for the whole channel.
  const loose = unseated(found);
  const change = await changeIn(scope, request, services);
  const objection = await objections(change, services);
  const isAllowed = (wanted: Party | Persona): boolean => objection(wanted) === undefined;
  const [parties, personas] = [found.parties.filter(isAllowed), loose.filter(isAllowed)];
  const refusals = [...found.parties, ...loose].flatMap((wanted) => objection(wanted) ?? []);
  const notes = [
    ...some([...refusals, ...found.problems.map(problemText)]),
    ...(refusals.length > 0 ? ["`import for me` adds the whole file just for you."] : []),
  ];
  if (parties.length + personas.length === 0) throw new Problem(notes.join(" "));

  await library.save({ ...change, parties, personas });
  const replacing = (old?: { name: string }): string => (old ? `, in place of ${old.name}` : "");
  const added = [
    ...parties.map(({ id, name, members, openCast }) => {
      const cast = listOf([...some(members.map(labelOf)), ...(openCast ? ["an open cast"] : [])]);
      return `**${name}** (\`${id}\`)${replacing(catalog.findParty(id))}: ${cast || "nobody yet"}`;
    }),
    ...personas.map(
      (one) => `${labelOf(one)} (call with \`@${one.name}\`)${replacing(catalog.findPersona(one.name))}`,
    ),
  ];
  const list = some(added).map((line) => `- ${line}`);
  return [[`Imported ${shorten(file, 80)} ${SCOPE_WORDS[scope]}:`, ...list].join("\n"), notes.join("\n")]
    .join("\n\n")
    .trim();
}

const exportVerb: Verb = {
  names: ["export"],
  takes: "PARTY|memory",
  about: "a party as a TOML file, or this channel's memory as a memlog",
  fits(rest, { catalog }) {
    const named = MEMORY.exec(argumentOf(rest))?.[1] ?? argumentOf(rest).replace(MEMORY, "");
    return isOneWord(rest) || named === "" || partyCalled(catalog, named) !== undefined;
  },
  async run(rest, request, services) {
    if (rest === "")
      throw new Problem("Name a party to export, or say `export memory`. `list` shows the parties.");
    const [isMemory, named] = MEMORY.exec(argumentOf(rest)) ?? [];
    const party = partyCalled(request.catalog, named ?? argumentOf(rest));
    if (isMemory) return { reply: await exportMemory(named ? party : undefined, request, services) };
    if (!party) throw unknownParty(request.catalog, argumentOf(rest));
    // In a terminal the file alone is printed, so that it can be redirected.
    const text = request.platform.unattended
      ? ""
      : `${party.name}, with ${countOf(party.members.length, "persona")}.`;
    return reply(text, { documents: [partyFile(party)] });
  },
};

/** Short enough for a button whatever the id, and of no use once the party has been changed. */
const tokenOf = (item: Saved): string => sha256(JSON.stringify(item)).slice(0, 12);

const savedHere = ({ place, author }: VerbRequest, { library }: Services): Promise<Saved[]> =>
  library.saved({ place, person: author });

async function changeOf(item: Saved, request: VerbRequest, services: Services): Promise<Change> {
  const change = await changeIn(item.scope, request, services);
  if (item.maker.id === request.author.id || change.moderator) return change;
  throw new Problem(`${item.maker.name} made ${item.name}, so only they or a moderator can delete it.`);
}

const deleteVerb: Verb = {
  names: ["delete"],
  takes: "PARTY",
  about: "remove a party or persona that was saved in chat",
  fits: (rest, { catalog }) =>
    isOneWord(rest) ||
    (!/[?？]/.test(rest) &&
      Boolean(partyCalled(catalog, argumentOf(rest)) ?? catalog.findPersona(argumentOf(rest)))),
  async run(rest, request, services) {
    if (rest === "") throw new Problem("Name the party to delete. `list` shows them.");
    const party = partyCalled(request.catalog, argumentOf(rest));
    const persona = party ? undefined : personaCalled(request.catalog, argumentOf(rest));
    const named = party ?? persona;
    if (!named) throw unknownParty(request.catalog, argumentOf(rest));
    const item = (await savedHere(request, services)).findLast(({ kind, id }) =>
      kind === "party" ? id === party?.id : id === persona?.code,
    );
    if (!item)
      throw new Problem(
        `${named.name} is built in, or part of a file or a party, so there is nothing saved here to delete.`,
      );
    await changeOf(item, request, services);

    const command = `confirm-delete ${tokenOf(item)}`;
    const question = `Delete **${item.name}**, saved ${SCOPE_WORDS[item.scope]}? It cannot be undone${party ? `; \`export ${item.id}\` gives a copy first` : ""}.`;
    return request.platform.unattended
      ? reply(`${question} To go ahead, run \`partyline ask ${command}\`.`)
      : reply(question, { buttons: [{ label: "Delete", command }] });
  },
};

const confirmDelete: Verb = {
  names: ["confirm-delete"],
  fits: (rest) => /^[\da-f]{12}$/.test(rest),
  async run(token, request, services) {
    const item = (await savedHere(request, services)).find((saved) => tokenOf(saved) === token);
    if (!item) throw new Problem("That has been changed or deleted since. Say `delete` with its name again.");
    const { id, kind, name } = item;
    if (await services.library.remove({ ...(await changeOf(item, request, services)), id, kind }))
      return reply(`Deleted ${name}.`);
    throw new Problem(
      `${name} is saved for the whole channel: delete it there, outside this private thread.`,
    );
  },
};

export const sharingVerbs: Verb[] = [importVerb, exportVerb, deleteVerb, confirmDelete];
