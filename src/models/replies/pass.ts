/** What a persona with nothing to add is told to write. */
export const PASS = "PASS";

/** The word as models translate it in a room of another language, though they are told not to. */
const TRANSLATED = [
  [
    "pass",
    "i pass",
    "i'll pass",
    "paso",
    "pasar",
    "passe",
    "je passe",
    "passer",
    "ich passe",
    "passen",
    "passo",
  ],
  ["pas", "пас", "пропускаю", "过", "跳过", "略过", "過", "跳過", "略過", "パス", "パスします", "패스"],
].flat();

/** Emphasis, brackets, quotation marks, stops and emoji. */
const MARK = String.raw`[^\p{L}\p{N}]`;
const FENCE_LANGUAGE = /^(`{3,})[a-z]+\n/;
const bare = (text: string): string =>
  /[\p{L}\p{N}](?:[^]*[\p{L}\p{N}])?/u
    .exec(text.normalize("NFKC").replace(FENCE_LANGUAGE, "$1\n"))?.[0]
    .replace("’", "'") ?? "";

const isWord = (text: string): boolean => text.length < 60 && TRANSLATED.includes(bare(text).toLowerCase());

/** "PASS: nothing to add", but not "PASS rates" or "PASS/FAIL". */
const LEADS = new RegExp(
  String.raw`^${MARK}{0,8}PASS(?![\p{L}\p{N}]|[-/_][\p{L}\p{N}]|[*_"”\x60]{0,3} [\p{Ll}\p{N}])`,
  "u",
);
const ENDS_SENTENCE = new RegExp(String.raw`(?<=[.!?。！？—–…]) ?[*_([（【"\x60]{0,3}PASS${MARK}{0,6}$`, "u");
/** So few words before it can only say that there is nothing to say. */
const LONGEST_EXCUSE = 40;

/** A turn without the word for passing: nothing if it passes, or while unfinished, may be about to. */
export function withoutPass(turn: string, finished = true): string {
  if (isWord(turn) || LEADS.test(turn.replace(FENCE_LANGUAGE, "$1\n"))) return "";
  const lastLine = turn.slice(turn.lastIndexOf("\n") + 1);
  const before = turn.slice(0, -lastLine.length).trimEnd();
  if (!finished && lastLine.length < 30) {
    const typed = bare(lastLine);
    const mayBe = before
      ? typed && PASS.startsWith(typed)
      : TRANSLATED.some((word) => word.startsWith(typed.toLowerCase()));
    if (mayBe) return before;
  }
  // In lower case at the end of some code, it is Python.
  if (before && isWord(lastLine) && lastLine.trim() !== "pass" && !/^\s*(?:[-+|]|\d+\.) /.test(lastLine))
    return before;
  const ending = ENDS_SENTENCE.exec(turn);
  if (!ending) return turn;
  return Buffer.byteLength(turn.slice(0, ending.index)) <= LONGEST_EXCUSE ? "" : turn.slice(0, ending.index);
}
