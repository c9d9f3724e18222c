import { closingOf, fenceAfter } from "../../base/fences.ts";

type Fits = (text: string) => boolean;

/** A fence is reopened with its language, but not with a line so long that it leaves no space. */
const LONGEST_FENCE = 40;

/** Cuts Markdown into posts that fit: between paragraphs if it can, and with code fences closed and reopened. */
export function splitPost(text: string, fits: Fits): string[] {
  const parts: string[] = [];
  let rest = text;
  let fence: string | undefined;
  while (rest.trim()) {
    const lead = fence === undefined ? "" : `${fence}\n`;
    const source = rest;
    const partTo = (end: number): { text: string; open?: string } => closed(lead + source.slice(0, end));
    const cut = breakBefore(
      rest,
      longestFit(rest.length, (end) => fits(partTo(end).text)),
    );
    const part = partTo(cut.end);
    if (part.text.trim()) parts.push(part.text);
    fence = part.open;
    rest = rest.slice(cut.next);
  }
  return parts;
}

function closed(text: string): { text: string; open?: string } {
  const open = text.split("\n").reduce<string | undefined>(fenceAfter, undefined);
  if (open === undefined) return { text };
  const closing = closingOf(open).trim().slice(0, LONGEST_FENCE);
  return { text: `${text}\n${closing}`, open: open.length > LONGEST_FENCE ? closing : open };
}

/** Doubles before it halves, so that a part costs its own length and not the whole text's. */
function longestFit(length: number, fitsTo: (end: number) => boolean): number {
  let low = 1;
  let high = Math.min(length, 2_048);
  while (fitsTo(high)) {
    if (high === length) return length;
    [low, high] = [high, Math.min(length, high * 2)];
  }
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (fitsTo(middle)) low = middle;
    else high = middle;
  }
  return low;
}

/** Breaks a little short of the limit, since a shorter part may need a closing fence that the longest did not. */
function breakBefore(text: string, limit: number): { end: number; next: number } {
  if (limit === text.length) return { end: limit, next: limit };
  const window = text.slice(0, Math.max(2, limit - LONGEST_FENCE - 1));
  const paragraph = window.lastIndexOf("\n\n");
  const line = window.lastIndexOf("\n");
  const end = [
    paragraph > window.length / 3 ? paragraph : -1,
    line > LONGEST_FENCE ? line : -1,
    window.lastIndexOf(" "),
  ].find((at) => at > 0);
  if (end !== undefined) return { end, next: end + (end === paragraph ? 2 : 1) };
  const whole = window.replace(/[\ud800-\udbff]$/, "").length;
  return { end: whole, next: whole };
}
