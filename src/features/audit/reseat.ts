import type { Room } from "../../core/log/room.ts";
import { incidentsIn } from "./incidents.ts";
import { stagesPerRound } from "./next-round.ts";
import type { AuditState } from "./report.ts";

export const RESEAT = "reseat";

/**
 * The keys of the results to take back so that an audit which ran out of seats goes on: the turns that failed in
 * its last round, what was held against those seats, and all that followed. The answers given by then stand.
 */
export function resultsSinceDropping(room: Room, { stages, plan }: AuditState): string[] {
  const lastRound = stages.length - stagesPerRound(plan.rules);
  const index = stages.findIndex(({ absent }, at) => at >= lastRound && absent.length > 0);
  const [began, ended] = [stages[index - 1]?.endedAt ?? 0, stages[index]?.endedAt ?? Infinity];
  const incidents = incidentsIn(room).flatMap(({ seq, kind }) => (kind === "dropped" ? seq : []));
  return [...room.results.values()]
    .filter(({ key, seq }) => key.startsWith("audit/") && seq > began)
    .filter(({ seq, failure }) => seq > ended || failure !== undefined || incidents.includes(seq))
    .map(({ key }) => key);
}
