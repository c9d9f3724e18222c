import { languageCalled } from "../base/language.ts";
import { lastByKey } from "../base/lists.ts";
import { type Person, whoIs } from "../base/place.ts";
import { dayOf } from "../base/time.ts";
import { shorten } from "../base/wording.ts";
import type { Notice } from "../core/log/entry.ts";
import { HOST_NAME, isSaid, type Room, topicOf } from "../core/log/room.ts";
import type { StepContext } from "../core/steps/step.ts";
import { topicInBrief } from "../material/topic-in-brief.ts";
import type { Remembered } from "../memory/remembered.ts";
import type { Usage } from "../models/call.ts";
import { DraftChecker } from "./check.ts";
import { type Draft, type Drafted, draftRecord, type DraftHints } from "./draft.ts";
import type { FormatReport } from "./format-report.ts";
import { LABELS, labelsOf, t } from "./lines.ts";
import type { Minutes } from "./minutes.ts";
import { type Translation, usableTranslation } from "./translation.ts";

export interface RecordParts {
  formatReport?: FormatReport;
  /** Asked last, so that it counts the record's own calls. */
  usage: () => Promise<Usage>;
  /** How many posts the room's platform needs for these words. */
  countPosts: (words: Notice) => number;
  zoneOf: (person: Person) => Promise<string | undefined>;
}

/** `earlier` is what the room's last record listed. */
export async function takeMinutes(
  room: Room,
  context: StepContext,
  { formatReport, usage, zoneOf }: RecordParts,
  { earlier, noted }: Pick<DraftHints, "earlier" | "noted">,
): Promise<{ minutes: Minutes; overruled: Remembered[] }> {
  const zones = new Map(
    await Promise.all(room.people.map(async (person) => [person.id, await zoneOf(person)] as const)),
  );
  const hints = { confirmsOwn: formatReport?.confirmsOwn, earlier, noted, zones };
  const { draft, gaps, failure } = await draftIfWorthIt(room, context, hints);
  const language = languageOf(draft, room);
  const labels = translationIn(draft);
  const { party } = room.setup;
  const checker = new DraftChecker(room);
  const minutes = {
    title: shorten(
      draft?.title.trim() || topicInBrief(topicOf(room)) || (formatReport?.name ?? party.name),
      120,
    ),
    party: formatReport?.name ?? party.name,
    date: dayOf(room.ending?.at ?? room.opened.at),
    link: room.opened.link,
    language,
    labels,
    people: peopleIn(room),
    messages: room.talk.length,
    complete: gaps.length === 0,
    caveats: [
      ...gaps,
      ...(formatReport?.caveats ?? []),
      ...(party.contrarian ? [labelsOf({ language, labels })("handBack")] : []),
    ],
    failure,
    ...checker.findings(draft, noted),
    formatReport,
    models: modelsIn(room, draft && context.modelFor({ role: "record" })),
    usage: await usage(),
  };
  return { minutes, overruled: checker.overruled(draft, noted) };
}

function modelsIn({ talk, results }: Room, ofRecord: string | undefined): Minutes["models"] {
  const pairs = [
    ...talk.filter(isSaid).map(({ speaker, model }) => [speaker.name, model]),
    ...[...results.values()].flatMap(({ models = {} }) => Object.entries(models)),
    [HOST_NAME, ofRecord],
  ];
  const names = new Map<string, Set<string>>();
  for (const [name, model] of pairs)
    if (name && model) names.set(model, (names.get(model) ?? new Set<string>()).add(name));
  return [...names].map(([model, own]) => ({ model, names: [...own] }));
}

/** Someone who only pressed a button took part too, and may have made the decision. */
function peopleIn({ people, signals }: Room): Minutes["people"] {
  const pressed = signals.flatMap(({ by }) => (by && !by.bot && by.name !== HOST_NAME ? by : []));
  return lastByKey([...people, ...pressed], ({ id }) => id).map(whoIs);
}

async function draftIfWorthIt(room: Room, context: StepContext, known: DraftHints): Promise<Drafted> {
  if (context.offline) return { gaps: [t("offline"), t("withoutModel")] };
  // A question that nobody answered leaves nothing to write up.
  if (room.talk.length < 2 && !room.talk.some(isSaid)) return { gaps: [t("nothingDiscussed")] };
  return draftRecord(room, context, known);
}

/** Without a model's word for it, a record is in the host's language. */
const languageOf = (draft: Draft | undefined, { setup }: Room): string =>
  /^[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2}|-\d{3})?$/i.exec(draft?.language ?? "")?.[0] ??
  setup.hostLanguage ??
  "en";

function translationIn(draft?: Draft): Translation {
  if (!draft || languageCalled(draft.language)) return {};
  return usableTranslation(
    LABELS.english,
    Object.fromEntries(draft.labels.map(({ key, text }) => [key, text])),
  );
}
