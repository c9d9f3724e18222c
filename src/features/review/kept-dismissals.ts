import { z } from "zod";
import { audiencePath, type Place } from "../../base/place.ts";
import { mapProse } from "../../base/prose.ts";
import { concerns, type ErasureRequest } from "../../core/erasure/request.ts";
import { excerptsOf, placeInKey, type StoredKind } from "../../core/erasure/stored-kind.ts";
import { withoutPerson } from "../../core/erasure/strike-log.ts";
import { heardAt, type Room } from "../../core/log/room.ts";
import type { Store } from "../../store/store.ts";
import type { Review } from "./code.ts";
import { Judged } from "./findings.ts";
import { carriedOver, isSameFinding } from "./inherited.ts";
import { pullsIn, type Submission } from "./submission.ts";

// A channel keeps what its people dismissed, so that a later room on the same change does not show it again.

const MOST_KEPT = 300;

const Kept = z.array(
  z.object({
    finding: Judged,
    /** Its pull requests, or the digest of each diff that it was dismissed in. */
    changes: z.array(z.string()),
    isolated: z.boolean().optional(),
    /** The message that held the code, and its author. */
    messageId: z.string().optional(),
    thread: z.string().optional(),
    people: z.array(z.string()),
    at: z.number(),
  }),
);
type Kept = z.infer<typeof Kept>;

const keyOf = (place: Place): string => `dismissed:${audiencePath(place)}`;
const keptAt = async ({ values }: Store, key: string): Promise<Kept> =>
  Kept.parse((await values.get(key)) ?? []);
const changeOf = (submission: Submission): string => pullsIn(submission) || submission.digest;

/** A review that can be posted takes nothing from one that read the channel's talk. */
export async function dismissedIn(store: Store, place: Place, submission: Submission): Promise<Judged[]> {
  return (await keptAt(store, keyOf(place)))
    .filter(
      ({ changes, isolated }) => changes.includes(changeOf(submission)) && (isolated || !submission.isolated),
    )
    .map(({ finding }) => finding);
}

/** Takes those of `findings` that are marked as dismissed. It can be repeated. */
export async function keepDismissed(
  store: Store,
  room: Room,
  { submission, sources }: Pick<Review, "submission" | "sources">,
  findings: Judged[],
): Promise<void> {
  const message = heardAt(room, sources.first);
  const dismissed = findings.filter((finding) => finding.dismissed);
  if (!message || dismissed.length === 0) return;
  const { isolated } = submission;
  const change = changeOf(submission);
  const origin = { messageId: message.messageId, thread: room.place.thread, people: [message.author.id] };
  await store.values.update<Kept>(keyOf(room.place), (stored) => {
    const kept = Kept.parse(stored ?? []);
    for (const finding of dismissed) {
      const known = kept.find((each) => isSameFinding(each.finding, finding) && !each.isolated === !isolated);
      if (!known)
        kept.push({ finding: carriedOver(finding), changes: [change], isolated, ...origin, at: Date.now() });
      else if (!known.changes.includes(change)) known.changes.push(change);
    }
    return kept.slice(-MOST_KEPT);
  });
}

/** An edit costs a finding only the old words. */
const takesBack = (request: ErasureRequest, kept: Kept[number]): boolean =>
  request.type !== "edit" && concerns(request, kept);

export const DISMISSED: StoredKind = {
  name: "dismissed",
  rowsOf: (row, person) =>
    excerptsOf(
      row,
      Kept.parse(row.value).filter(({ finding }) => finding.dismissed?.by?.id === person),
    ),
  wordsOf: async (request, store) =>
    (await keptAt(store, keyOf(request.place)))
      .filter((kept) => takesBack(request, kept))
      .flatMap(({ finding: { claim, fix, alsoClaimed = [] } }) => [claim, fix, ...alsoClaimed]),
  async erase({ request, strikerFor }, { values }) {
    await values.update<Kept>(keyOf(request.place), (stored) => {
      const left = Kept.parse(stored ?? [])
        .filter((kept) => !takesBack(request, kept))
        .map((kept) => {
          const { severity, ...words } = kept.finding;
          return { ...kept, finding: { ...mapProse(words, strikerFor(kept.thread)), severity } };
        });
      if (left.length === 0) return undefined;
      return request.type === "person" ? withoutPerson(left, request.id) : left;
    });
  },
  async sourcesOn(platform, store) {
    const sources = [];
    for (const key of await store.values.keys(`dismissed:${platform}/`))
      for (const { messageId: id, thread, at } of await keptAt(store, key))
        if (id) sources.push({ place: { ...placeInKey(key), thread }, id, at });
    return sources;
  },
};
