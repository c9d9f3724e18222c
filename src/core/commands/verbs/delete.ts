import { sha256 } from "../../../base/digest.ts";
import { Problem } from "../../../base/problem.ts";
import type { Change, Saved } from "../../../cast/saved.ts";
import { argumentOf, isOneWord } from "../grammar.ts";
import { t } from "../lines.ts";
import { partyCalled, personaCalled, unknownParty } from "../names.ts";
import { changeIn } from "../ownership.ts";
import { type Needs, reply, type Verb, type VerbRequest } from "../verb.ts";

/** Short enough for a button whatever the id, and of no use once the party has been changed. */
const tokenOf = (item: Saved): string => sha256(JSON.stringify(item)).slice(0, 12);

const savedHere = ({ place, author }: VerbRequest, { library }: Needs<"library">): Promise<Saved[]> =>
  library.saved({ place, person: author });

async function changeOf(item: Saved, request: VerbRequest, services: Needs<"access">): Promise<Change> {
  const change = await changeIn(item.scope, request, services);
  if (item.maker.id === request.author.id || change.moderator) return change;
  throw new Problem(t("delete.notYours", { maker: item.maker.name, name: item.name }));
}

const deleteVerb: Verb<"library" | "access"> = {
  names: ["delete"],
  // It only asks, and its own button deletes.
  whenRead: "runs",
  takes: () => t("takes.party"),
  about: () => t("delete.about"),
  fits: (rest, { catalog }) =>
    isOneWord(rest) ||
    (!/[?？]/.test(rest) &&
      Boolean(partyCalled(catalog, argumentOf(rest)) ?? catalog.findPersona(argumentOf(rest)))),
  async run(rest, request, services) {
    if (rest === "") throw new Problem(t("delete.unnamed"));
    const party = partyCalled(request.catalog, argumentOf(rest));
    const persona = party ? undefined : personaCalled(request.catalog, argumentOf(rest));
    const named = party ?? persona;
    if (!named) throw unknownParty(request.catalog, argumentOf(rest));
    const item = (await savedHere(request, services)).findLast(({ kind, id }) =>
      kind === "party" ? id === party?.id : id === persona?.code,
    );
    if (!item) throw new Problem(t("delete.notSaved", { name: named.name }));
    await changeOf(item, request, services);

    const command = `confirm-delete ${tokenOf(item)}`;
    const warning = party ? t("delete.exportFirst", { id: item.id }) : t("delete.final");
    const question = `${t(`delete.ask.${item.scope}`, { name: item.name })} ${warning}`;
    return request.platform.unattended
      ? reply(`${question} ${t("delete.inShell", { command })}`)
      : reply(question, { buttons: [{ label: t("delete.button"), command }] });
  },
};

const confirmDelete: Verb<"library" | "access"> = {
  names: ["confirm-delete"],
  fits: (rest) => /^[\da-f]{12}$/.test(rest),
  async run(token, request, services) {
    const item = (await savedHere(request, services)).find((saved) => tokenOf(saved) === token);
    if (!item) throw new Problem(t("delete.changed"));
    const { id, kind, name } = item;
    if (await services.library.remove({ ...(await changeOf(item, request, services)), id, kind }))
      return reply(t("delete.done", { name }));
    throw new Problem(t("delete.inChannel", { name }));
  },
};

export const deleteVerbs = [deleteVerb, confirmDelete];
