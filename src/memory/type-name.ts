import { t } from "./lines.ts";

const TYPES = [
  "fact",
  "decision",
  "action",
  "outcome",
  "moment",
  "callback",
  "dynamic",
  "retro-themes",
  "taken-up",
  "walk-on",
] as const;

/** A memory entry's type as people are shown it. An imported entry can have any. */
export function typeName(type: string): string {
  const known = TYPES.find((each) => each === type);
  return known ? t(`type.${known}`) : type;
}
