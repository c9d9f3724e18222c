import { isSoleThread } from "../../base/place.ts";
import { bullets, paragraphs } from "../../base/wording.ts";
import type { Room } from "../log/room.ts";
import { t } from "./lines.ts";
import { ourRoom, usageOf } from "./reading/scene.ts";
import type { AnyVerb, HelpGroup, VerbRequest } from "./verb.ts";

export const HELP_GROUPS = {
  start: { title: () => t("help.group.start"), example: "with Mary, Vex: monolith or services?" },
  room: { title: () => t("help.group.room"), example: "summon Winston" },
  memory: { title: () => t("help.group.memory"), example: "remember we deploy on Tuesdays" },
  parties: { title: () => t("help.group.parties"), example: "export code-review-crew" },
  channel: { title: () => t("help.group.channel"), example: "settings language German" },
} satisfies Record<string, HelpGroup>;

export const inGroup = (group: HelpGroup | undefined, verbs: AnyVerb[]): AnyVerb[] =>
  verbs.map((verb) => ({ ...verb, group }));

const groupOf = ({ group }: AnyVerb): HelpGroup => group ?? HELP_GROUPS.start;

/** Each group's heading and example, and then its verbs. */
export function listVerbs(verbs: AnyVerb[], withExamples = true): string {
  const listed = verbs.filter(({ about }) => about);
  const sections = [...new Set(listed.map(groupOf))].map((group) => {
    const title = `**${group.title()}**`;
    const lines = listed
      .filter((verb) => groupOf(verb) === group)
      .map((verb) => `\`${usageOf(verb)}\`: ${verb.about?.()}`);
    return `${withExamples ? t("help.heading", { title, example: group.example }) : title}\n${bullets(lines)}`;
  });
  return paragraphs(...sections);
}

/** Help for the room in this thread. Nothing where the next words would open a new one. */
export function helpInRoom(request: VerbRequest, verbs: AnyVerb[]): string | undefined {
  const room = ourRoom(request);
  if (!room) return undefined;
  if (room.status !== "open") return isSoleThread(request.place) ? undefined : t("help.ended", namesIn(room));
  const offered = verbs.filter(({ isOffered }) => isOffered?.(room) && !isOffered(undefined));
  const isGeneral = ({ group }: AnyVerb): boolean => group === HELP_GROUPS.room;
  return paragraphs(
    room.setup.cast.length > 0 && t("help.inRoom", namesIn(room)),
    listVerbs([...offered.filter((verb) => !isGeneral(verb)), ...offered.filter(isGeneral)], false),
    t("help.more"),
  );
}

const namesIn = ({ setup }: Room): { name: string } => ({ name: setup.cast[0]?.name ?? "Vex" });
