import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import { HOUR_MS } from "../base/time.ts";
import type { Button } from "../core/log/entry.ts";

// A button on Slack or Discord is too small for a form's draft, which may be an anonymous note and must not be
// stored. So the button carries a key to this process's memory. In another process its form opens empty.

const drafts = new LRUCache<string, string>({ max: 1_000, ttl: HOUR_MS, ttlAutopurge: true });

export function holdDraft(draft: string | undefined): string | undefined {
  if (!draft) return undefined;
  const key = randomUUID().slice(-8);
  drafts.set(key, draft);
  return key;
}

export const heldDraft = (key: string | undefined): string | undefined => (key ? drafts.get(key) : undefined);

/** A text box's first text and its limit, within the platform's `longest`. A draft that was too long has to fit. */
export function textBoxOf(
  { most, draft }: Pick<Button, "most" | "draft">,
  longest: number,
): { text?: string; limit?: number } {
  const text = draft?.slice(0, longest).replace(/[\ud800-\udbff]$/, "");
  return { text, limit: most && Math.max(most, text?.length ?? 0) };
}
