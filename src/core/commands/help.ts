import { isSoleThread } from "../../base/place.ts";
import { bullets, paragraphs } from "../../base/wording.ts";
import { CHAT } from "../format/format.ts";
import { formatOf } from "../room/plan.ts";
import { t } from "./lines.ts";
import { ourRoom, usageOf } from "./reading/scene.ts";
import { defaultParty } from "./room-setup.ts";
import type { AnyVerb, HelpGroup, Needs, VerbRequest } from "./verb.ts";

export const HELP_GROUPS = {
  start: { title: () => t("help.group.start"), example: "with Mary, Winston: monolith or services?" },
  room: { title: () => t("help.group.room"), example: "summon Winston" },
  memory: { title: () => t("help.group.memory"), example: "remember we deploy on Tuesdays" },
  parties: { title: () => t("help.group.parties"), example: "export anti-consensus-club" },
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
export function helpInRoom(request: VerbRequest, services: Needs<"verbs" | "formats">): string | undefined {
  const room = ourRoom(request);
  if (!room) return undefined;
  const name = room.setup.cast[0]?.name;
  if (room.status !== "open") {
    if (isSoleThread(request.place)) return undefined;
    return name ? t("help.ended", { name }) : t("help.endedWithoutCast");
  }
  const format = formatOf(services, room);
  const { text = name && t("help.inRoom", { name }), without = [] } = format.helpNow?.(room) ?? {};
  const useless = [...without, room.setup.quiet ? "quiet" : "resume", ...(format.hasPhases ? [] : ["next"])];
  const offered = services.verbs.filter(({ isOffered }) => isOffered?.(room) && !isOffered(undefined));
  const isGeneral = ({ group }: AnyVerb): boolean => group === HELP_GROUPS.room;
  // A format's verb can share its name with a general one.
  const own = offered.filter((verb) => !isGeneral(verb));
  const hidden = useless.map((word) => [...own, ...offered].find(({ names }) => names[0] === word));
  return paragraphs(
    text,
    listVerbs(
      [...own, ...offered.filter(isGeneral)].filter((verb) => !hidden.includes(verb)),
      false,
    ),
    t("help.more"),
  );
}

/** Help where no room is open. Its examples name a party and a persona that can be called here. */
export function helpToBegin(request: VerbRequest, { formats }: Needs<"formats">): string {
  const usual = defaultParty(request);
  const other = request.catalog.parties.find(
    ({ id, format = CHAT }) => id !== usual.id && formats[format]?.isConversation,
  );
  return t("help.text", { party: (other ?? usual).id, name: usual.members[0]?.name ?? "NAME" });
}
