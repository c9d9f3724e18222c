import { sameName } from "../../base/names.ts";
import { Problem } from "../../base/problem.ts";
import type { Party, Persona } from "../../cast/cast.ts";
import type { Change, Saved, Scope } from "../../cast/saved.ts";
import { argumentOf } from "./grammar.ts";
import { t } from "./lines.ts";
import type { Needs, VerbRequest } from "./verb.ts";

const SCOPE =
  /^(?:(?:just|only) )?(?:(?:for|to|in|into) )?(?:just )?(?:this |the |our )?(channel|workspace|server|me|myself)$/i;

/** A scope as people say it: "for the workspace", "just for me". Nothing at all means this channel. */
export function scopeCalled(words: string): Scope | undefined {
  const word = words === "" ? "channel" : SCOPE.exec(argumentOf(words))?.[1]?.toLowerCase();
  if (word === undefined) return undefined;
  if (word === "channel") return word;
  return word === "me" || word === "myself" ? "me" : "workspace";
}

/** A direct message belongs to no team, and a shared channel to more than one. */
export const scopesAt = ({ place }: Pick<VerbRequest, "place">): Scope[] =>
  place.privacy === "direct" || place.shared ? ["channel", "me"] : ["channel", "workspace", "me"];

export async function changeIn(
  scope: Scope,
  request: VerbRequest,
  { access }: Needs<"access">,
): Promise<Change> {
  const { place, author, platform } = request;
  if (!scopesAt(request).includes(scope)) throw new Problem(t("owner.notFromHere"));
  return {
    scope,
    place,
    by: author,
    moderator: await access.isModerator(platform, place, author, scope === "workspace" ? scope : undefined),
  };
}

/** Says why a party or persona may not be saved: for others, it would replace one that this person did not make. */
export type Objection = (wanted: Party | Persona) => string | undefined;

export async function objections(change: Change, services: Needs<"library" | "viewOf">): Promise<Objection> {
  const { scope, place, by, moderator } = change;
  if (scope === "me" || moderator) return () => undefined;
  const [shared, saved] = await Promise.all([
    services.library.catalog({ ...services.viewOf(place, by), person: undefined }),
    services.library.saved({ place }),
  ]);

  function objection(name: string, isHolder: (item: Saved) => boolean): string | undefined {
    const holders = saved.filter(isHolder);
    if (holders.length === 0) return t("owner.everyone", { name });
    const other = holders.find(({ maker }) => maker.id !== by.id);
    return other && t("owner.someoneElse", { maker: other.maker.name, name });
  }
  const isParty = (item: Saved, id: string): boolean => item.kind === "party" && sameName(item.id, id);
  const defines = (item: Saved, code: string): boolean =>
    item.kind === "persona"
      ? item.id === code
      : item.party.members.some((member) => typeof member !== "string" && member.code === code);

  return (wanted) => {
    const found =
      "members" in wanted
        ? [wanted.id, wanted.name, ...wanted.aliases]
            .flatMap((token) => shared.findParty(token) ?? [])
            .map(({ id, name }) => objection(name, (item) => isParty(item, id)))
        : [wanted.code, wanted.name]
            .flatMap((token) => shared.findPersona(token) ?? [])
            .map(({ code, name }) => objection(name, (item) => defines(item, code)));
    return found.find(Boolean);
  };
}
