import type { VNode } from "preact";
import { type Belongings, type Conversation, FIRST_CHANNEL, type Home } from "../wire.ts";
import { goTo } from "./data/route.ts";
import { ask, pathOf, report } from "./data/server.ts";
import { t } from "./lines.ts";
import { MemoryCard } from "./panels/memory-card.tsx";
import { askPerson } from "./parts/dialog.tsx";

function confirm(where: Conversation, things: string[], details?: VNode[]): void {
  askPerson(t(where.thread ? "deleteQuestion.thread" : "deleteQuestion.channel"), {
    label: t("deleteWarning", { things }),
    details,
    action: t("delete"),
    async submit() {
      await ask("DELETE", pathOf(where));
      goTo({ channel: where.thread ? where.channel : FIRST_CHANNEL });
    },
  });
}

function confirmForThread(
  where: Conversation,
  { records, remembered }: Belongings,
  { keptByFeatures = [] }: Home,
): void {
  const ofKind = (...kinds: string[]): typeof remembered =>
    remembered.filter(({ kind }) => kinds.includes(kind));
  const counts = {
    records,
    decisions: ofKind("decision").length,
    actions: ofKind("action").length,
    memories: ofKind("fact", "note").length,
  };
  const counted = (["records", "decisions", "actions", "memories"] as const)
    .filter((what) => counts[what] > 0)
    .map((what) => t(`going.${what}`, { count: counts[what] }));
  const commitments = [...ofKind("decision"), ...ofKind("action")];
  confirm(
    where,
    [t("kept.messages"), t("kept.files"), ...counted],
    [
      ...(commitments.length > 0
        ? [
            <ul class="cards">
              {commitments.map((entry) => (
                <MemoryCard entry={entry} />
              ))}
            </ul>,
          ]
        : []),
      ...(keptByFeatures.length > 0
        ? [<p class="quiet">{t("goingToo", { things: keptByFeatures })}</p>]
        : []),
    ],
  );
}

/** Says what would be erased with a thread or a channel, and asks before it is. */
export function askToDelete(where: Conversation, home: Home): void {
  if (!where.thread)
    return confirm(where, [
      t("kept.messages"),
      t("kept.memory"),
      t("kept.records"),
      ...(home.keptByFeatures ?? []),
    ]);
  ask<Belongings>("GET", `${pathOf(where)}/belongings`).then(
    (its) => confirmForThread(where, its, home),
    report,
  );
}
