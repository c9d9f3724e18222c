import type { VNode } from "preact";

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function Time({ at, withDay }: { at: number; withDay?: boolean }): VNode {
  const date = new Date(at);
  const today = date.toDateString() === new Date().toDateString();
  return <time dateTime={date.toISOString()}>{(today && !withDay ? clock : calendar).format(date)}</time>;
}
