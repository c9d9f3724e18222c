import { Problem } from "../../../base/problem.ts";
import { partyFile } from "../../../cast/export.ts";
import { argumentOf, isOneWord } from "../grammar.ts";
import { t } from "../lines.ts";
import { exportMemory, MEMORY } from "../memlogs.ts";
import { partyCalled, unknownParty } from "../names.ts";
import { reply, type Verb } from "../verb.ts";

export const exportVerb: Verb<"memory"> = {
  names: ["export"],
  takes: () => t("export.takes"),
  about: () => t("export.about"),
  fits(rest, { catalog }) {
    const named = MEMORY.exec(argumentOf(rest))?.[1] ?? argumentOf(rest).replace(MEMORY, "");
    return isOneWord(rest) || named === "" || partyCalled(catalog, named) !== undefined;
  },
  async run(rest, request, services) {
    if (rest === "") throw new Problem(t("export.unnamed"));
    const [isMemory, named] = MEMORY.exec(argumentOf(rest)) ?? [];
    const party = partyCalled(request.catalog, named ?? argumentOf(rest));
    if (isMemory) return { reply: await exportMemory(named ? party : undefined, request, services) };
    if (!party) throw unknownParty(request.catalog, argumentOf(rest));
    // In a terminal the file alone is printed, so that it can be redirected.
    const text = request.platform.unattended
      ? ""
      : t("export.party", { party: party.name, count: party.members.length });
    return reply(text, { documents: [partyFile(party)] });
  },
};
