import { Problem } from "../../base/problem.ts";
import { BLANK_PARTY, type Catalog, type Party, type Persona } from "../../cast/cast.ts";
import type { Scope } from "../../cast/saved.ts";
import { argumentOf, isOneWord, plainPunctuation } from "../../core/commands/grammar.ts";
import { namesIn, partyCalled, unknownParty } from "../../core/commands/names.ts";
import { partyButton } from "../../core/commands/opener.ts";
import { changeIn, objections, scopeCalled, scopesAt } from "../../core/commands/ownership.ts";
import {
  type Opening,
  reply,
  type VerbRequest,
  type VerbResponse,
  roomOf,
  type Services,
  signal,
  type Verb,
} from "../../core/commands/verb.ts";
import { type Button, notice } from "../../core/log/entry.ts";
import { isImpostor } from "../../core/log/room.ts";
import { changeAskedIn, draftIn, REMEMBERS, SAVED } from "./create.ts";
import { SCOPE_WORDS } from "./posts.ts";
import { saveParty } from "./saving.ts";

const A_CAST =
  /\b(?:party|panel|cast|crew|personas?|characters|council|committee|board|jury|club|critics|reviewers|experts|advis[eo]rs)\b/i;
/** "create button is broken", "create a pricing page or not?" */
const A_TOPIC =
  /[?？]\s*$|\bor not\b|^(?:(?!who|that|which)\S+ ){0,2}(?:is|isn't|was|fails?|failed|returns|crashes|takes|doesn't|should|vs)\b/i;

const isDrafting = ({ room }: Pick<VerbRequest, "room">): boolean => room?.setup.format === "create";
const hasParty = (request: Pick<VerbRequest, "room">): boolean =>
  request.room?.status === "open" && request.room.opened.origin !== "guest" && !isDrafting(request);

function drafting(
  request: VerbRequest,
  { verbs }: Services,
  opening: Opening,
  scopes: Scope[],
): VerbResponse {
  if (hasParty(request))
    throw new Problem(
      "A party is made in a thread of its own. Say that in the channel, or `end` this room first.",
    );
  const options = {
    ...opening.options,
    scopes: scopes.join(),
    verbs: verbs.map(({ names }) => names[0]).join(),
  };
  return { open: { ...opening, options, format: "create", literal: true, memory: false } };
}

const create: Verb = {
  names: ["create"],
  takes: "DESCRIPTION",
  about: "make a party from a sentence",
  fits(rest, context) {
    const head = rest.slice(0, 300);
    if (A_CAST.test(head)) return !/\bor not\b|^\S+ (?:is|was)\b/i.test(head);
    return rest === "" || !(A_TOPIC.test(head) || hasParty(context));
  },
  run(rest, request, services) {
    const isDescribed = rest !== "" || request.uploads.length > 0;
    const example = "a compliance panel: a lawyer, an auditor and a regulator";
    if (!isDescribed && request.platform.unattended)
      throw new Problem(`Describe the party, such as \`create ${example}\`.`);
    const opener = isDescribed
      ? "Drafting the cast…"
      : `Who should be in the party? Describe it in this thread, such as "${example}".`;
    const party = { ...BLANK_PARTY, id: "new-party", name: "New party", openCast: true };
    return drafting(request, services, { words: rest, party, opener }, scopesAt(request));
  },
};

/** "edit The Team: add a lawyer" names a party; "edit the team page" does not. */
function partyAndChange(rest: string, catalog: Catalog): { party?: Party; change: string } {
  const whole = partyCalled(catalog, argumentOf(rest));
  if (whole) return { party: whole, change: "" };
  const plain = plainPunctuation(rest.slice(0, 200));
  const { value, end = 0 } = namesIn(catalog).parties.at(plain) ?? {};
  const isClear = /[-_]/.test(plain.slice(0, end)) || /^ ?[:,\n]/.test(plain.slice(end));
  return { party: isClear ? value : undefined, change: rest.slice(end).replace(/^[\s:：,，]+/, "") };
}

const edit: Verb = {
  names: ["edit"],
  takes: "PARTY[: CHANGES]",
  about: "change a party in plain words",
  fits: (rest, { catalog }) => isOneWord(rest) || partyAndChange(rest, catalog).party !== undefined,
  async run(rest, request, services) {
    if (rest === "") throw new Problem("Name the party to change. `list` shows them.");
    const { party, change } = partyAndChange(rest, request.catalog);
    if (!party) throw unknownParty(request.catalog, argumentOf(rest));
    if (!change && request.platform.unattended)
      throw new Problem(`Say what to change, such as \`edit ${party.id}: add a lawyer\`.`);
    const objection = (await objections(await changeIn("channel", request, services), services))(party);
    const opener = `Editing **${party.name}**. ${objection ? `${objection} You can save a version just for you.` : "Nothing changes until it is saved."}`;
    const opening = {
      words: change,
      party: { ...party, openCast: true },
      opener,
      options: { edit: party.id },
    };
    return drafting(request, services, opening, objection ? ["me"] : scopesAt(request));
  },
};

const tryButton = ({ id }: Party): Button[] | undefined =>
  id.length < 80 ? [partyButton("Try it", id)] : undefined;

const SAVE = /^(?:(\d+) )?(?:it ?)?(.*)$/is;

const save: Verb = {
  names: ["save"],
  bare: true,
  fits: (rest, context) => isDrafting(context) && scopeCalled(SAVE.exec(rest)?.[2] ?? "") !== undefined,
  async run(rest, request, services) {
    const room = roomOf(request);
    const [, number, where = ""] = SAVE.exec(rest) ?? [];
    const draft = draftIn(room);
    if (!draft) throw new Problem("There is no draft yet. Describe the party in this thread.");
    if (number !== undefined && Number(number) !== draft.number)
      throw new Problem("That draft has been changed since. Use the buttons under the newest one.");
    if (room.status === "open" && changeAskedIn(room) !== undefined)
      throw new Problem("A change is still being made. Save the draft that comes next.");

    const { party } = draft;
    const change = await changeIn(scopeCalled(where) ?? "channel", request, services);
    const drafter = room.opened.by;
    const isDrafter = request.author.id === drafter.id;
    const objection =
      isDrafter || change.moderator || change.scope === "me"
        ? (await objections(change, services))(party)
        : `This draft is ${drafter.name}'s, so only they or a moderator can save it for others.`;
    if (objection) throw new Problem(`${objection} \`save for me\` keeps a version just for you.`);
    const isNew = ({ name }: Persona): boolean => request.catalog.findPersona(name) === undefined;
    const impostor = party.members.find(
      (one) => isNew(one) && isImpostor(one.name, [request.author, ...room.people]),
    );
    if (impostor)
      throw new Problem(
        `${impostor.name} is the name of someone in this room. Ask for another name, and save that.`,
      );

    await saveParty(services.library, party, change);
    const call = `Call it with \`/party ${party.id} TOPIC\``;
    if (!isDrafter && change.scope === "me") return reply(`Saved ${party.name} just for you. ${call}.`);
    const whose = change.scope === "me" ? `just for ${drafter.name}` : SCOPE_WORDS[change.scope];
    const text = `Saved **${party.name}** ${whose}, with memory ${party.memory ? "on" : "off"}. ${call}; \`edit\`, \`export\` and \`delete\` take the same name.`;
    return {
      entries: [
        signal(SAVED, request.author, party.id),
        notice(text, { buttons: tryButton(party) }),
        signal("end", request.author, "silent"),
      ],
    };
  },
};

const remembers: Verb = {
  names: ["party memory"],
  fits: (rest, context) => isDrafting(context) && /^(?:on|off)$/i.test(rest),
  run(rest, request) {
    const answer = rest.toLowerCase();
    const what = answer === "on" ? "remember their earlier rooms" : "start fresh each time";
    return { entries: [signal(REMEMBERS, request.author, answer), notice(`Once saved, they will ${what}.`)] };
  },
};

export const makingVerbs: Verb[] = [create, edit, save, remembers];
