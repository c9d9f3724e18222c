import { cutTo } from "../../../base/lists.ts";
import { Problem } from "../../../base/problem.ts";
import { bullets, listOf, paragraphs, shorten } from "../../../base/wording.ts";
import {
  type Catalog,
  type FileProblem,
  labelOf,
  type Party,
  type Persona,
  unseated,
} from "../../../cast/cast.ts";
import { importFile } from "../../../cast/import.ts";
import { checkSize } from "../../../cast/layer.ts";
import type { Scope } from "../../../cast/saved.ts";
import type { Upload } from "../../../material/upload.ts";
import { isImpostor } from "../../log/room.ts";
import { argumentOf } from "../grammar.ts";
import { t } from "../lines.ts";
import { importMemlog, isMemlog, MEMORY, projectMemlog } from "../memlogs.ts";
import { partyCalled } from "../names.ts";
import { changeIn, objections, scopeCalled } from "../ownership.ts";
import { type Needs, reply, type Verb, type VerbRequest } from "../verb.ts";

type Used = "library" | "viewOf" | "access" | "models";

const MOST_FILES = 20;
const MOST_LISTED = 12;
const LARGEST_FILE = 8_000_000;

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

export const importVerb: Verb<Used | "memory"> = {
  names: ["import"],
  takes: () => t("import.takes"),
  about: () => t("import.about"),
  fits: (rest, { catalog, uploads }) =>
    importTarget(rest, catalog) !== undefined || uploads.some(({ name }) => name === rest),
  async run(rest, request, services) {
    const { scope = "channel", party, isMemory } = importTarget(rest, request.catalog) ?? {};
    const { uploads } = request;
    if (uploads.length === 0 && isMemory) return reply(await projectMemlog(party, request, services));
    if (uploads.length === 0) throw new Problem(t("import.noFile"));
    if (uploads.length > MOST_FILES) throw new Problem(t("import.tooMany", { most: MOST_FILES }));

    const reports: string[] = [];
    let problem = true;
    // Cards before parties, so that a party finds the cards that came with it.
    const isToml = ({ name }: Upload): number => Number(/\.toml$/i.test(name));
    for (const upload of uploads.toSorted((a, b) => isToml(a) - isToml(b))) {
      try {
        checkSize(upload.name, upload.size);
        const bytes = await upload.read(LARGEST_FILE);
        if (isMemlog(upload.name) && scope !== "channel") throw new Problem(t("memlog.channelOnly"));
        reports.push(
          await (isMemlog(upload.name) || isMemory
            ? importMemlog(bytes, party, request, services)
            : importCast(bytes, upload.name, scope, request, services)),
        );
        problem = false;
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        reports.push(t("import.failed", { file: shorten(upload.name, 80), cause: error.message }));
      }
    }
    return reply(reports.join("\n\n"), { problem });
  },
};

const some = (lines: string[]): string[] => cutTo(lines, MOST_LISTED, (count) => t("import.more", { count }));

const problemText = ({ line, message }: FileProblem): string =>
  line ? t("import.atLine", { line, problem: message }) : message;

async function importCast(
  bytes: Uint8Array,
  file: string,
  scope: Scope,
  request: VerbRequest,
  services: Needs<Used>,
): Promise<string> {
  const { library } = services;
  const catalog = await library.catalog(services.viewOf(request.place, request.author));
  const found = importFile(bytes, file === "stdin" ? "stdin.toml" : file, catalog, (model) =>
    services.models.allows(model),
  );
  const host = found.personas.find(({ name }) => isImpostor(name, []));
  if (host) throw new Problem(t("import.hostsName", { name: host.name }));

  // Only a persona who sits in none of the file's parties takes its name for the whole channel.
  const loose = unseated(found);
  const change = await changeIn(scope, request, services);
  const objection = await objections(change, services);
  const isAllowed = (wanted: Party | Persona): boolean => objection(wanted) === undefined;
  const [parties, personas] = [found.parties.filter(isAllowed), loose.filter(isAllowed)];
  const refusals = [...found.parties, ...loose].flatMap((wanted) => objection(wanted) ?? []);
  const notes = [
    ...some([...refusals, ...found.problems.map(problemText)]),
    ...(refusals.length > 0 ? [t("import.tryForMe")] : []),
  ];
  if (parties.length + personas.length === 0) throw new Problem(notes.join(" "));

  await library.save({ ...change, parties, personas });
  const replacing = (added: string, old?: { name: string }): string =>
    old ? t("import.replacing", { added, old: old.name }) : added;
  const added = [
    ...parties.map(({ id, name, members, openCast }) => {
      const cast = listOf([...some(members.map(labelOf)), ...(openCast ? [t("import.openCast")] : [])]);
      return `${replacing(`**${name}** (\`${id}\`)`, catalog.findParty(id))}: ${cast || t("import.nobody")}`;
    }),
    ...personas.map((one) =>
      replacing(t("import.persona", { label: labelOf(one), name: one.name }), catalog.findPersona(one.name)),
    ),
  ];
  const heading = t(`import.done.${scope}`, { file: shorten(file, 80) });
  return paragraphs(`${heading}\n${bullets(some(added))}`, notes.join("\n"));
}
