import { randomUUID } from "node:crypto";
import { z } from "zod";
import { Problem } from "../../base/problem.ts";
import { declareResult } from "../../core/log/declared.ts";
import type { Result } from "../../core/log/entry.ts";
import type { Room } from "../../core/log/room.ts";
import { ModelError } from "../../models/call.ts";

/** Something that went wrong with a seat. It is logged at once, so a restart gives nobody fresh chances. */
const Incident = z.object({
  seat: z.string(),
  kind: z.enum(["restarted", "switched", "dropped", "warning"]),
  text: z.string(),
});
export type Incident = z.infer<typeof Incident>;
export type LoggedIncident = Incident & { seq: number };

const INCIDENT = "audit/incident/";
const TIME = "audit/time/";
const Milliseconds = z.number();

const resultsUnder = <T>(room: Room, prefix: string, schema: z.ZodType<T>): { value: T; seq: number }[] =>
  [...room.results.values()].flatMap(({ key, seq }) => {
    const value = key.startsWith(prefix) ? declareResult(key, schema).read(room) : undefined;
    return value === undefined ? [] : { value, seq };
  });

export const incidentEntry = (incident: Incident): Result =>
  declareResult(INCIDENT + randomUUID(), Incident).entry(incident);

export const incidentsIn = (room: Room): LoggedIncident[] =>
  resultsUnder(room, INCIDENT, Incident).map(({ value, seq }) => ({ ...value, seq }));

export const droppedBy = (incidents: LoggedIncident[], seq: number): string[] =>
  incidents.filter((incident) => incident.kind === "dropped" && incident.seq <= seq).map(({ seat }) => seat);

/** `stage` counts the times that seats have been asked side by side. */
export const timeEntry = (stage: number, seat: string, ms: number): Result =>
  declareResult(`${TIME}${stage}/${seat}`, Milliseconds).entry(ms);

/** A stage takes as long as its slowest turn. Waiting for people, and for a restart, costs no budget. */
export const timeOf = (room: Room, stage: number): number =>
  Math.max(0, ...resultsUnder(room, `${TIME}${stage}/`, Milliseconds).map(({ value }) => value));

/** Whether an error must end the step as it is: a stop, a spending cap or a fault of our own. */
export const isFatal = (error: unknown, signal: AbortSignal): boolean =>
  signal.aborted || !(error instanceof Problem) || (error instanceof ModelError && error.kind === "cap");
