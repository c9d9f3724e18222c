import { cutTo } from "../../base/lists.ts";
import { nearNames } from "../../base/names.ts";
import { Problem } from "../../base/problem.ts";
import { shorten } from "../../base/wording.ts";
import type { Catalog, Persona } from "../../cast/cast.ts";
import { shownWords } from "../../cast/shown-words.ts";
import { argumentOf } from "../../core/commands/grammar.ts";
import { defaultParty } from "../../core/commands/room-setup.ts";
import { type AnyVerb, reply, type VerbRequest, type Verb } from "../../core/commands/verb.ts";
import type { Room } from "../../core/log/room.ts";
import { fileReader, type ReaderParts } from "../../core/room/file-reader.ts";
import { hear } from "../../core/room/intake.ts";
import { t } from "./lines.ts";
import { findItem, menuOf } from "./menu.ts";
import { skillCalled } from "./method.ts";
import { AGENT, agentOf, FINISH, isMidSkill, MENU, SKILL, workIn } from "./turn.ts";
import { agentSetupOf } from "./visit.ts";

const MOST_LISTED = 60;
/** A skill's name, typed with spaces for its hyphens, has at most this many words. */
const MOST_NAME_WORDS = 6;

/** In an agent's room, the personas who stay there: the agent first. */
function agentCastIn(room: Room | undefined): Persona[] {
  if (room?.setup.format !== AGENT) return [];
  const { cast } = agentSetupOf(room);
  return [agentOf(room, cast) ?? [], ...cast].flat();
}

/** The longest run of first words that names a skill, or an item on the menu of an agent who is here. */
function readName(
  rest: string,
  { catalog, room }: Pick<VerbRequest, "catalog" | "room">,
): { name: string; topic: string } | undefined {
  const words = [...rest.slice(0, 200).matchAll(/[^\s:：,]+/g)].slice(0, MOST_NAME_WORDS);
  for (const { index, 0: word } of words.reverse()) {
    const typed = argumentOf(rest.slice(0, index + word.length));
    const name = findItem(agentCastIn(room), typed) ? typed : skillCalled(catalog, typed)?.name;
    if (name) return { name, topic: rest.slice(index + word.length).replace(/^[\s:：,]+/, "") };
  }
  return undefined;
}

function nearSkill({ skills }: Catalog, typed: string): string | undefined {
  const names = skills.map(({ name }) => name);
  return nearNames(typed, names)[0];
}

const firstWord = (rest: string): string => argumentOf(rest.slice(0, 100).split(/[\s:：]/, 1)[0] ?? "");

/** Whoever has the skill on their menu, those in the room first; for a skill on no menu, whoever sits first. */
function guideFor(name: string, request: VerbRequest): Persona[] {
  const { catalog, room } = request;
  const nearest = [...(room?.setup.cast ?? []), ...defaultParty(request).members, ...catalog.personas];
  const owners = nearest.filter((persona) => menuOf(persona).some(({ skill }) => skill === name));
  return [...owners, ...nearest].slice(0, 1);
}

const skills: Verb = {
  names: ["skills", "skill", "list skills"],
  whenRead: "runs",
  about: () => t("aboutSkills"),
  run(_, { catalog }) {
    const all = catalog.skills.map(
      ({ name, description }) => `- \`${name}\` ${shorten(shownWords(description), 140)}`,
    );
    const lines = cutTo(all, MOST_LISTED, (more) => `\n${t("moreSkills", { count: more })}`);
    return reply([t("skillList"), ...lines].join("\n"));
  },
};

const skill: Verb<keyof ReaderParts> = {
  names: ["skill"],
  whenRead: "runs",
  choices: ({ catalog }) => catalog.skills.map(({ name }) => name),
  takes: () => t("takesSkill"),
  about: () => t("aboutSkill"),
  // "skill gaps in the team" is a topic.
  fits: (rest, context) =>
    readName(rest, context) !== undefined ||
    /^\S+$/.test(rest) ||
    /[-_]/.test(firstWord(rest)) ||
    nearSkill(context.catalog, firstWord(rest)) !== undefined,
  speaks: true,
  async run(rest, request, services) {
    const found = readName(rest, request);
    if (!found) {
      const near = nearSkill(request.catalog, firstWord(rest));
      const typed = shorten(firstWord(rest), 60);
      throw new Problem(near ? t("unknownSkillNear", { typed, near }) : t("unknownSkill", { typed }));
    }
    const { name, topic } = found;
    const [agent] = agentCastIn(request.room);
    const namesGuide = /^with /i.test(topic);
    const { room } = request;
    if (room && agent && !namesGuide) {
      const read = fileReader(services, room, room);
      const hasTopic = topic !== "" || request.uploads.length > 0;
      const heard = hasTopic ? await hear({ ...request, text: topic }, [agent.code], read) : [];
      return { entries: [...heard, SKILL.entry(request.author, name)] };
    }
    // A code means nothing to another guide.
    const wanted = findItem(agentCastIn(request.room), name)?.item.skill ?? name;
    return {
      open: {
        format: AGENT,
        words: namesGuide ? topic : `: ${topic}`,
        cast: guideFor(wanted, request),
        given: { skill: wanted },
        note: t("skillNote", { name: wanted }),
      },
    };
  },
};

const isUnderWay = (room: Room | undefined): boolean => room !== undefined && isMidSkill(room);

const finish: Verb = {
  names: ["finish"],
  whenRead: "runs",
  isOffered: isUnderWay,
  about: () => t("aboutFinish"),
  bare: true,
  fits: (rest, { room, bare }) => rest === "" && (!bare || isUnderWay(room)),
  speaks: true,
  run(_, { room, author }) {
    if (isUnderWay(room)) return { entries: [FINISH.entry(author)] };
    throw new Problem(t(room && workIn(room) ? "alreadyWritten" : "noSkillUnderWay"));
  },
};

const menu: Verb = {
  names: ["menu"],
  whenRead: "runs",
  bare: true,
  fits: (rest, { room }) => rest === "" && agentCastIn(room).length > 0,
  speaks: true,
  run: (_, { author }) => ({ entries: [MENU.entry(author)] }),
};

export const skillVerbs: AnyVerb[] = [skills, skill, finish, menu];
