// Some models write their reasoning into the reply, between marks.

const TAG = "(?:think(?:ing)?|thought|reasoning)";
const OPENING = new RegExp(String.raw`^\s*(?:<${TAG}>|\[THINK\]|◁think▷|<\|channel\|>analysis)`, "i");
const CLOSING = String.raw`</${TAG}>|\[/THINK\]|◁/think▷|<\|channel\|>final<\|message\|>`;
const FIRST_CLOSING = new RegExp(CLOSING, "i");
/** Code and quotations come first, so that a mark inside one is passed over. */
const CLOSING_IN_PROSE = new RegExp(`\`\`\`[^]*?\`\`\`|\`[^\`\\n]*\`|"[^"\\n]*"|(${CLOSING})`, "gi");
/** The start of a reply that may yet become an opening mark. */
const UNFINISHED_OPENING = /^\s*[<[◁][\w|>]{0,20}$/;

/** Where reasoning ends that has no opening mark, since the model's template wrote that into the prompt. */
function endOfUnopenedReasoning(reply: string): number | undefined {
  if (OPENING.test(reply) || !FIRST_CLOSING.test(reply)) return undefined;
  for (const { 1: mark, index } of reply.matchAll(CLOSING_IN_PROSE)) {
    if (!mark) continue;
    const end = index + mark.length;
    // As in "strip the </think> tag".
    const isInSentence =
      /\p{L} $/u.test(reply.slice(Math.max(0, index - 2), index)) &&
      /^(?: \p{Ll}|[,.])/u.test(reply.slice(end, end + 2));
    if (!isInSentence) return end;
  }
  return undefined;
}

/** The words that are meant for the reader. Reasoning that never ends leaves none. */
export function withoutReasoning(reply: string, finished = true): string {
  let rest = reply.slice(endOfUnopenedReasoning(reply));
  while (OPENING.test(rest)) {
    const closing = FIRST_CLOSING.exec(rest);
    rest = closing ? rest.slice(closing.index + closing[0].length) : "";
  }
  if (!finished && UNFINISHED_OPENING.test(rest)) return "";
  return rest === reply ? reply : rest.trimStart();
}

/**
 * Until its closing mark comes, unopened reasoning looks like an answer. So a draft is shown as it is written only
 * from a model that is known to answer straight away.
 */
export class DraftGate {
  readonly #reasons = new Map<string, boolean>();

  draftOf({ name, isClaude }: { name: string; isClaude: boolean }, reply: string): string {
    const isHeld = this.#reasons.get(name) ?? !isClaude;
    return isHeld && !FIRST_CLOSING.test(reply) ? "" : withoutReasoning(reply, false);
  }

  learnFrom({ name }: { name: string }, reply: string): void {
    if (!this.#reasons.get(name)) this.#reasons.set(name, withoutReasoning(reply) !== reply);
  }
}
