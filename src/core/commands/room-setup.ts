import { ENGLISH, language } from "../../base/catalogue.ts";
import { Problem } from "../../base/problem.ts";
import { listOf } from "../../base/wording.ts";
import { BLANK_PARTY, distinct, type Mode, MODES, type Party, type Persona } from "../../cast/cast.ts";
import type { Models } from "../../models/call.ts";
import { CHAT } from "../format/format.ts";
import { type NewEntry, notice, type Setup } from "../log/entry.ts";
import { refuseImpostors } from "./improvise.ts";
import { COMMON_FLAGS, type Invitation } from "./invitation.ts";
import { t } from "./lines.ts";
import { describeMode, suggestSeparateMinds } from "./opener.ts";
import type { Needs, Opening, VerbRequest } from "./verb.ts";

/** A party that exists only in one room. */
const adHoc = (members: Persona[]): Party => ({
  ...BLANK_PARTY,
  id: members.map(({ code }) => code).join("+"),
  name: listOf(members.map(({ name }) => name)),
  members,
});

export const defaultParty = ({ catalog, channel }: Pick<VerbRequest, "catalog" | "channel">): Party =>
  catalog.findParty(channel.party ?? "") ?? catalog.defaultParty;

export function partyFor(invitation: Invitation, opening: Opening, request: VerbRequest): Party {
  if (invitation.party) return invitation.party;
  if (invitation.personas.length > 0) return adHoc(invitation.personas);
  if (opening.party) return opening.party;
  if (opening.cast) return adHoc(opening.cast);
  const { room } = request;
  if (room?.status !== "open" || room.opened.origin === "guest") return defaultParty(request);
  return { ...adHoc(room.setup.cast), ...room.setup.party, memory: room.setup.memory, mode: room.setup.mode };
}

/** Settles everything about a room before anything is posted or spent. */
export function setupFor(
  party: Party,
  invitation: Invitation,
  opening: Opening,
  request: VerbRequest,
  { models, formats }: Needs<"models" | "formats">,
): Setup {
  const { catalog, channel, room } = request;
  const { flags } = invitation;
  const cast = distinct([...party.members, ...invitation.personas]);
  if (cast.length === 0 && !party.openCast)
    throw new Problem(t("open.nobody", { party: party.name, names: party.unresolved }));
  refuseImpostors(cast, [request.author, ...(room?.people ?? [])]);

  const formatName = opening.format ?? party.format ?? CHAT;
  const format = Object.hasOwn(formats, formatName) ? formats[formatName] : undefined;
  if (!format) {
    const offered = Object.keys(formats).filter((name) => formats[name]?.suitsAnyParty);
    throw new Problem(t("open.unknownFormat", { party: party.name, format: formatName, formats: offered }));
  }
  if (models.offline && (format.needsModel || cast.length === 0)) throw new Problem(t("open.needsModel"));
  const options = Object.entries(flags).filter(([name]) => !Object.hasOwn(COMMON_FLAGS, name));
  const [foreign] = options.find(([name]) => !format.flags?.[name]) ?? [];
  if (foreign) throw new Problem(t("flag.foreign", { name: foreign, format: formatName }));

  const carried = room?.status === "open" ? room.setup : undefined;
  const model = flags.model ?? carried?.model;
  if (flags.model && !request.platform.inShell && !models.allows(flags.model))
    throw new Problem(t("open.modelRefused", { model: flags.model }));
  const chosenMode = MODES.find((known) => known === flags.mode) ?? carried?.chosenMode;
  const mode = chosenMode ?? channel.mode ?? party.mode ?? catalog.mode;
  const { id, name, scene, openCast, contrarian } = party;
  const castModels = model || models.castModels.length === 0 ? undefined : models.castModels;
  return {
    party: { id, name, scene, openCast, contrarian },
    cast,
    mode: servedMode(models, mode, { cast, model, castModels }),
    chosenMode,
    format: formatName,
    memory: opening.memory ?? party.memory,
    model,
    castModels,
    quiet: opening.origin === "guest",
    unattended: Boolean(
      flags["non-interactive"] ?? request.platform.unattended ?? opening.origin === "guest",
    ),
    language: channel.language ?? catalog.user.language,
    documentLanguage: channel.documentLanguage ?? catalog.user.documentLanguage,
    hostLanguage: language() === ENGLISH ? undefined : language(),
    briefing: [...catalog.steps.prepend, ...catalog.facts, ...(channel.rules ?? []), ...catalog.steps.append],
    onComplete: catalog.steps.onComplete,
    options: { ...Object.fromEntries(options), ...opening.options },
    given: opening.given ?? {},
  };
}

/** The mode nearest to `wanted` that the providers of this cast's models can serve. */
export function servedMode(
  models: Models,
  wanted: Mode,
  room: Pick<Setup, "cast" | "model" | "castModels">,
): Mode {
  const named = room.cast.flatMap(({ model }) => model ?? room.model ?? room.castModels ?? [undefined]);
  return models.modeFor(wanted, named);
}

/** The entries that put a room in the mode that a person asked for, or in the nearest that can be served. */
export function modeChange(setup: Setup, wanted: Mode, { models }: Needs<"models">): NewEntry[] {
  const mode = servedMode(models, wanted, setup);
  const fallback = mode === wanted ? undefined : t("mode.notServed", { mode: wanted });
  const hint = setup.mode === mode ? undefined : suggestSeparateMinds({ ...setup, mode });
  return [
    { type: "changed", setup: { mode, chosenMode: wanted } },
    notice([fallback, describeMode(mode), hint].filter(Boolean).join(" ")),
  ];
}
