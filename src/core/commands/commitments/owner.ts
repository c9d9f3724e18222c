import { lastByKey } from "../../../base/lists.ts";
import { NameIndex } from "../../../base/mentions.ts";
import { peopleCalled } from "../../../base/names.ts";
import { type Person, whoIs } from "../../../base/place.ts";
import { Problem } from "../../../base/problem.ts";
import type { NewMemory } from "../../../memory/remembered.ts";
import { markdownText } from "../../../record/escape.ts";
import { HOST_NAME } from "../../log/room.ts";
import type { VerbRequest } from "../verb.ts";
import { t } from "./lines.ts";

type Owner = NonNullable<NewMemory["owner"]>;

/** Words that name an owner who cannot be told. */
export class UnclearOwner extends Problem {
  readonly typed: string;
  /** The work, without the name. */
  text = "";

  constructor(key: "unknownOwner" | "namesakes", typed: string) {
    super(t(key, { name: markdownText(typed) }));
    this.typed = typed;
  }
}

const isAuthor = (typed: string): boolean => /^(?:me|I|we|myself)$/i.test(typed);

const called = (typed: string, people: Person[]): Person[] =>
  peopleCalled(
    typed,
    lastByKey(people, ({ id }) => id),
    ({ name, bot }) => (bot ? [] : [name]),
  );

/** Someone who was mentioned comes first, then those in the room, then the rest of the channel. */
export async function findOwner(typed: string, request: VerbRequest): Promise<Owner | undefined> {
  const { author, mentioned = [], room, platform, place } = request;
  if (isAuthor(typed)) return whoIs(author);
  const pressed = room?.signals.flatMap(({ by }) => (by && by.name !== HOST_NAME ? by : [])) ?? [];
  const [owner, namesake] =
    [mentioned, [...(room?.people ?? []), ...pressed, author]]
      .map((people) => called(typed, people))
      .find((found) => found.length > 0) ??
    (await platform.findPeople?.(place, typed)) ??
    [];
  if (namesake) throw new UnclearOwner("namesakes", typed);
  return owner && whoIs(owner);
}

/** For words that can only be a name. Where the platform lists no people, an owner is a name and no more. */
export function ownerByName(typed: string, { platform, catalog }: VerbRequest): Owner {
  if (platform.findPeople || catalog.findPersona(typed)) throw new UnclearOwner("unknownOwner", typed);
  return { name: typed };
}

const JOINT = String.raw`(?<joint> ?[:：](?![\d/]) ?| (?:to|will|should) )`;
const NAMED = new RegExp(String.raw`^@?(?<name>[^\s:：]{1,40}(?: [^\s:：]{1,40}){0,2}?)${JOINT}`, "u");
const AFTER_MENTION = new RegExp(`^(?:${JOINT}|[,，]? ?)`, "u");

/** With no colon, a first word with a capital is a name if someone here has it. A reading cannot add one of its own. */
async function leadingOwner(
  words: string,
  request: VerbRequest,
): Promise<{ owner: Owner; text: string; who: string } | undefined> {
  const { ownWords, author } = request;
  const [first] = /^\p{Lu}\S+(?= )/u.exec(words) ?? [];
  const owner =
    first && `${author.name} ${ownWords ?? words}`.includes(first) && (await findOwner(first, request));
  if (!owner) return undefined;
  const who = words.startsWith(`${owner.name} `) ? owner.name : first;
  return { owner, text: words.slice(who.length + 1), who };
}

/** `Lee: fix it`, `Lee to fix it`, `Lee fixes it` and `@Lee fix it` are Lee's. The rest is the speaker's. */
export async function splitOwner(
  words: string,
  request: VerbRequest,
): Promise<{ owner: Owner; text: string; who?: string }> {
  const mention = words.startsWith("@")
    ? new NameIndex(request.mentioned ?? [], ({ name }) => [name]).at(words, 1)
    : undefined;
  if (mention) {
    const text = words.slice(mention.end).replace(AFTER_MENTION, "");
    return { owner: whoIs(mention.value), text, who: mention.value.name };
  }
  const named = NAMED.exec(words);
  const first = /^@(?<name>[^\s:：,，]{1,40})/u.exec(words);
  const readings = [named, first].flatMap((found) => {
    const { name: who = "", joint } = found?.groups ?? {};
    const rest = words.slice(found?.[0].length);
    return found ? { who, joint, text: joint ? rest : rest.replace(AFTER_MENTION, "") } : [];
  });
  let reading = readings[0];
  try {
    for (reading of readings) {
      const owner = await findOwner(reading.who, request);
      if (owner) return { owner, text: reading.text, who: reading.who };
    }
    const leading = await leadingOwner(words, request);
    if (leading) return leading;
    // "Talk to support" and "fix bug: login" name nobody.
    if (reading && (first || (reading.joint !== " to " && !/(?:^| )\p{Ll}/u.test(reading.who))))
      return { owner: ownerByName(reading.who, request), text: reading.text, who: reading.who };
  } catch (error) {
    throw error instanceof UnclearOwner ? Object.assign(error, { text: reading?.text }) : error;
  }
  return { owner: whoIs(request.author), text: words };
}
