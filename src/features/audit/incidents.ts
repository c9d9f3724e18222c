import { randomUUID } from "node:crypto";
import { Problem } from "../../base/problem.ts";
import type { Result } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { ModelError } from "../../models/call.ts";

/** Something that went wrong with a seat. It is logged at once, so a restart gives nobody fresh chances. */
export interface Incident {
  seat: string;
  kind: "restarted" | "switched" | "dropped" | "warning";
  text: string;
}

const INCIDENT = "audit/incident/";
const TIME = "audit/time/";

const resultsUnder = (room: Room, prefix: string): (Result & { seq: number })[] =>
  [...room.results.values()].filter(({ key }) => key.startsWith(prefix));

export const incidentEntry = (value: Incident): Result => ({
  type: "result",
  key: INCIDENT + randomUUID(),
  value,
});

export const incidentsIn = (room: Room): (Incident & { seq: number })[] =>
  resultsUnder(room, INCIDENT).map(({ value, seq }) => ({ ...(value as Incident), seq }));

export const droppedBy = (incidents: (Incident & { seq: number })[], seq: number): string[] =>
  incidents.filter((incident) => incident.kind === "dropped" && incident.seq <= seq).map(({ seat }) => seat);

/** `stage` counts the times that seats have been asked side by side. */
export const timeEntry = (stage: number, seat: string, ms: number): Result => ({
  type: "result",
  key: `${TIME}${stage}/${seat}`,
  value: ms,
});

/** A stage takes as long as its slowest turn. Waiting for people, and for a restart, costs no budget. */
export const timeOf = (room: Room, stage: number): number =>
  Math.max(0, ...resultsUnder(room, `${TIME}${stage}/`).map(({ value }) => Number(value)));

/** Whether an error must end the step as it is: a stop, a spending cap or a fault of our own. */
export const isFatal = (error: unknown, signal: AbortSignal): boolean =>
  signal.aborted || !(error instanceof Problem) || (error instanceof ModelError && error.kind === "cap");
