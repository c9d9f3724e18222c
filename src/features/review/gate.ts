import type { Room } from "../../core/log/room.ts";
import { rankOf, SEVERITIES, type Severity } from "../../debate/findings.ts";
import type { Report } from "./report.ts";

/** The severity that `--fail-on` names. */
export const gateOf = (room: Room): Severity | undefined =>
  SEVERITIES.find((severity) => severity === room.setup.options["fail-on"]?.toLowerCase());

export function failsGate(room: Room, severity: Severity | undefined): boolean {
  const gate = gateOf(room);
  return gate !== undefined && severity !== undefined && rankOf(severity) <= rankOf(gate);
}

/** A finding that would stop the change was dropped for its quote, which does not make it untrue. */
export const droppedPastGate = (room: Room, { worstDropped }: Report): boolean =>
  failsGate(room, worstDropped);
