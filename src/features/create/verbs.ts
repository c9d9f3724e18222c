import { Problem } from "../../base/problem.ts";
import { BLANK_PARTY, type Catalog, type Party, type Persona } from "../../cast/cast.ts";
import { argumentOf, isOneWord, plainPunctuation } from "../../core/commands/grammar.ts";
import { namesIn, partyCalled, unknownParty } from "../../core/commands/names.ts";
import { partyButton } from "../../core/commands/opener.ts";
import { changeIn, objections, scopeCalled } from "../../core/commands/ownership.ts";
import {
  type AnyVerb,
  type Opening,
  reply,
  type VerbRequest,
  type VerbResponse,
  roomOf,
  type Verb,
} from "../../core/commands/verb.ts";
import { type Button, notice } from "../../core/log/entry.ts";
import { isImpostor } from "../../core/log/room.ts";
import { END } from "../../core/log/signals.ts";
import { changeAskedIn, draftIn, REMEMBERS, SAVED } from "./draft.ts";
import { t } from "./lines.ts";
import { saveParty } from "./saving.ts";

const isDrafting = ({ room }: Pick<VerbRequest, "room">): boolean => room?.setup.format === "create";
const hasParty = (request: Pick<VerbRequest, "room">): boolean =>
  request.room?.status === "open" && request.room.opened.origin !== "guest" && !isDrafting(request);

function drafting(request: VerbRequest, opening: Opening): VerbResponse {
  if (hasParty(request)) throw new Problem(t("ownThread"));
  return { open: { ...opening, format: "create", literal: true, memory: false } };
}

const create: Verb = {
  names: ["create"],
  opens: true,
  whenRead: "runs",
  takes: () => t("takesCreate"),
  about: () => t("aboutCreate"),
  fits: (rest, context) => rest === "" || context.marked || !hasParty(context),
  run(rest, request) {
    const isDescribed = rest !== "" || request.uploads.length > 0;
    if (!isDescribed && request.platform.unattended) throw new Problem(t("describeIt"));
    const party = { ...BLANK_PARTY, id: "new-party", name: t("roomName"), openCast: true };
    return drafting(request, { words: rest, party, opener: t(isDescribed ? "drafting" : "whoShouldBeIn") });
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

const edit: Verb<"access" | "library" | "viewOf"> = {
  names: ["edit"],
  whenRead: "runs",
  takes: () => t("takesEdit"),
  about: () => t("aboutEdit"),
  fits: (rest, { catalog }) => isOneWord(rest) || partyAndChange(rest, catalog).party !== undefined,
  async run(rest, request, services) {
    if (rest === "") throw new Problem(t("nameTheParty"));
    const { party, change } = partyAndChange(rest, request.catalog);
    if (!party) throw unknownParty(request.catalog, argumentOf(rest));
    if (!change && request.platform.unattended) throw new Problem(t("sayWhatToChange", { id: party.id }));
    const objection = (await objections(await changeIn("channel", request, services), services))(party);
    const { id, name } = party;
    return drafting(request, {
      words: change,
      party: { ...party, openCast: true },
      opener: objection ? t("editingOwnVersion", { name, objection }) : t("editing", { name }),
      given: { edit: id, onlyForOpener: Boolean(objection) },
    });
  },
};

const tryButton = ({ id }: Party): Button[] | undefined =>
  id.length < 80 ? [partyButton(t("tryButton"), id)] : undefined;

const SAVE = /^(?:(\d+) )?(?:it ?)?(.*)$/is;

const save: Verb<"access" | "library" | "viewOf"> = {
  names: ["save"],
  bare: true,
  fits: (rest, context) => isDrafting(context) && scopeCalled(SAVE.exec(rest)?.[2] ?? "") !== undefined,
  async run(rest, request, services) {
    const room = roomOf(request);
    const [, number, where = ""] = SAVE.exec(rest) ?? [];
    const draft = draftIn(room);
    if (!draft) throw new Problem(t("noDraft"));
    if (number !== undefined && Number(number) !== draft.number) throw new Problem(t("oldDraft"));
    if (room.status === "open" && changeAskedIn(room) !== undefined) throw new Problem(t("changeUnderWay"));

    const { party } = draft;
    const change = await changeIn(scopeCalled(where) ?? "channel", request, services);
    const drafter = room.opened.by;
    const isDrafter = request.author.id === drafter.id;
    const objection =
      isDrafter || change.moderator || change.scope === "me"
        ? (await objections(change, services))(party)
        : t("othersDraft", { name: drafter.name });
    if (objection) throw new Problem(t("saveForMe", { objection }));
    const isNew = ({ name }: Persona): boolean => request.catalog.findPersona(name) === undefined;
    const impostor = party.members.find(
      (one) => isNew(one) && isImpostor(one.name, [request.author, ...room.people]),
    );
    if (impostor) throw new Problem(t("cannotSavePersonsName", { name: impostor.name }));

    await saveParty(services.library, party, change);
    const { id, name } = party;
    const { scope } = change;
    if (!isDrafter && scope === "me") return reply(t("savedOwnCopy", { name, id }));
    const memory = party.memory ? "on" : "off";
    const saved =
      scope === "me"
        ? t(`saved.me.${memory}`, { name, person: drafter.name })
        : t(`saved.${scope}.${memory}`, { name });
    return {
      entries: [
        SAVED.entry(request.author, id),
        notice(`${saved} ${t("howToCall", { id })}`, { buttons: tryButton(party) }),
        END.entry(request.author, "silent"),
      ],
    };
  },
};

const remembers: Verb = {
  names: ["party memory"],
  fits: (rest, context) => isDrafting(context) && /^(?:on|off)$/i.test(rest),
  run(rest, request) {
    const isOn = rest.toLowerCase() === "on";
    const answer = REMEMBERS.entry(request.author, isOn ? "on" : "off");
    return { entries: [answer, notice(t(isOn ? "willRemember" : "willStartFresh"))] };
  },
};

export const draftingVerbs: AnyVerb[] = [create, edit, save, remembers];
