import { EXIT } from "../base/exit.ts";
import { INVISIBLE, spelledOut } from "../base/invisible.ts";
import { countOf } from "../base/wording.ts";
import { type Catalog, type FileProblem, labelOf, type Party, type Persona, unseated } from "../cast/cast.ts";
import { Library } from "../cast/library.ts";

/** `partyline parties`. Only `check` makes a problem fail it, since the bot runs with whatever did load. */
export async function listParties(
  paths: string[],
  options: { json?: boolean; check?: boolean },
): Promise<number> {
  const library = await Library.open({ paths });
  const catalog = await library.catalog({ personal: true });
  const failed =
    catalog.problems.some((problem) => problem.severity === "error") ||
    catalog.parties.some((party) => party.unresolved.length > 0);
  if (options.json) {
    print(JSON.stringify(asData(catalog), null, 2).split("\n"));
  } else if (options.check) {
    const loaded = `${countOf(catalog.parties.length, "party", "parties")} and ${countOf(catalog.personas.length, "persona")}`;
    print([...catalog.problems.map(problemLine), `Check ${failed ? "failed" : "passed"}: ${loaded} loaded.`]);
  } else {
    print(listing(catalog));
  }
  return options.check && failed ? EXIT.failed : EXIT.done;
}

/** A file's control characters are spelled out, as JSON spells them, so none reaches the terminal. */
function print(lines: string[]): void {
  const safe = lines.map((line) => line.replace(INVISIBLE, spelledOut));
  process.stdout.write(`${safe.join("\n")}\n`);
}

function asData({ parties, personas, problems, defaultParty }: Catalog): object {
  return {
    default: defaultParty.id,
    parties: parties.map(({ id, name, members, unresolved, memory, openCast }) => ({
      id,
      name,
      members: members.map(({ code, name, icon }) => ({ code, name, icon })),
      unresolved,
      memory,
      open_cast: openCast || undefined,
    })),
    personas: personas.map(({ code, name, icon, title, persona }) => ({ code, name, icon, title, persona })),
    problems,
  };
}

function listing(catalog: Catalog): string[] {
  const others = unseated(catalog);
  return [
    ...catalog.parties.map((party) => partyLines(party, catalog)),
    others.length > 0 ? ["In no party; call them by name", ...others.map(personaLine)] : [],
    catalog.problems.map(problemLine),
  ]
    .flatMap((block) => (block.length > 0 ? ["", ...block] : []))
    .slice(1);
}

function partyLines(party: Party, catalog: Catalog): string[] {
  const traits = [
    party.id === catalog.defaultParty.id && "default",
    party.format,
    party.mode ?? catalog.mode,
    `memory ${party.memory ? "on" : "off"}`,
    party.openCast ? "open cast" : party.members.length === 0 && "empty",
  ];
  const heading = party.name === party.id ? party.id : `${party.id}: ${party.name}`;
  return [`${heading} (${traits.filter(Boolean).join(", ")})`, ...party.members.map(personaLine)];
}

const personaLine = (persona: Persona): string =>
  `  ${labelOf(persona)}${persona.title && `, ${persona.title}`} [${persona.code}]`;

const problemLine = ({ file, line, severity, message }: FileProblem): string =>
  `${file}${line ? `:${line}` : ""}: ${severity}: ${message}`;
