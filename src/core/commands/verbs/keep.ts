import { slugOf } from "../../../base/names.ts";
import { Problem } from "../../../base/problem.ts";
import { BLANK_PARTY, labelOf, type Party, type Persona } from "../../../cast/cast.ts";
import { freeCode, freeName } from "../../../chat/card.ts";
import { lastingCard } from "../../../chat/lasting-card.ts";
import { notice } from "../../log/entry.ts";
import { argumentOf } from "../grammar.ts";
import { t } from "../lines.ts";
import { changeIn, objections } from "../ownership.ts";
import { reply, type VerbRequest, roomOf, type Needs, type Verb } from "../verb.ts";

type Used = "access" | "library" | "viewOf";

/** The wrap-up's button: saves the personas that were made up in the room. */
export const keep: Verb<Used> = {
  names: ["keep"],
  fits: (rest, { room }) => room !== undefined && /^(?:them|the new faces)?$/i.test(argumentOf(rest)),
  async run(_, request, services) {
    const room = roomOf(request);
    const { catalog } = request;
    const made = room.setup.cast
      .filter(({ improvised }) => improvised)
      .map((face) => lastingCard(room, face));
    if (made.length === 0) throw new Problem(t("keep.nobody"));
    const faces = made
      .filter(
        (face) =>
          !catalog.personas.some(({ name, persona }) => name === face.name && persona === face.persona),
      )
      .map((face) => ({
        ...face,
        code: freeCode(face.name, (code) => catalog.findPersona(code) !== undefined),
      }));
    if (faces.length === 0) return reply(t("keep.already"));

    const party = catalog.findParty(room.setup.party.id);
    const text = await (party || room.setup.cast.length === 1
      ? keepAlone(faces, party, request, services)
      : keepAsParty(faces, request, services));
    return { entries: [notice(text)] };
  },
};

const keptText = (faces: Persona[]): string => t("keep.done", { names: faces.map(labelOf) });

/** Each takes its name for the whole channel, so none may take one that is in use. */
async function keepAlone(
  faces: Persona[],
  party: Party | undefined,
  request: VerbRequest,
  services: Needs<Used>,
): Promise<string> {
  const free = faces.filter(({ name }) => !request.catalog.findPersona(name));
  const taken = faces.filter((face) => !free.includes(face)).map(({ name }) => name);
  const refusal = taken.length > 0 && t("keep.nameTaken", { names: taken });
  if (refusal && free.length === 0) throw new Problem(refusal);

  const change = await changeIn("channel", request, services);
  // Anyone may add to an open cast. Any other party is its maker's to change.
  const joins = party && (party.openCast || !(await objections(change, services))(party));
  const personas = free.map((face) => (joins ? { ...face, comesWith: party.id } : face));
  await services.library.save({ ...change, personas });
  const comingBack = joins
    ? t("keep.comeBack", { party: party.name })
    : party && t("keep.bringAlong", { party: party.id, name: free[0]?.name ?? "" });
  return [keptText(free), t("keep.callThem"), comingBack, refusal].filter(Boolean).join(" ");
}

async function keepAsParty(faces: Persona[], request: VerbRequest, services: Needs<Used>): Promise<string> {
  const { cast, party, mode } = roomOf(request).setup;
  const name = freeName(party.name, (tried) => request.catalog.findParty(slugOf(tried)) !== undefined);
  const members = [...cast.filter(({ improvised }) => !improvised), ...faces];
  const made = { ...BLANK_PARTY, id: slugOf(name), name, scene: party.scene, mode, members };
  await services.library.save({ ...(await changeIn("channel", request, services)), party: made });
  return `${keptText(faces)} ${t("keep.asParty", { party: made.id })}`;
}
