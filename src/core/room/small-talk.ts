// What is said for politeness' sake, and asks for no answer.

const THANKS = String.raw`thanks?|thank you|thx|ty|cheers|merci|danke|gracias|obrigad[oa]|grazie|谢谢|ありがとう`;
const PADDING = String.raw`ok|okay|lol|haha|nice|great|cool|got it|all|folks|everyone|so much|very much|a lot|that (?:helps|was (?:useful|helpful))`;
const SIGN_OFF = String.raw`that s a wrap|that s (?:all|it) for (?:today|now)|we re done(?: here)?|let s (?:wrap(?: it)? up|call it a day)|bye|good ?night|end`;

const COURTESY = new RegExp(`^(?:(?:${THANKS}|${PADDING})(?: |$))*$`, "u");
const GOODBYE = new RegExp(
  `^(?:(?:${THANKS}|${PADDING}) )*(?:${SIGN_OFF})(?: (?:${THANKS}|${PADDING}))*$`,
  "u",
);
const LONGEST = 200;

/** A short remark's words without emoji or punctuation; nothing for a question or a longer text. */
function wordsIn(text: string): string | undefined {
  if (text.length > LONGEST || /[?？]/.test(text)) return undefined;
  return text
    .replace(/:[\w+-]{1,40}:|\+1\b/g, " ")
    .replace(/[^\p{L}\p{N}\0]+/gu, " ")
    .trim()
    .toLowerCase();
}

export const isCourtesy = (text: string): boolean => COURTESY.test(wordsIn(text) ?? "?");
export const isSignOff = (text: string): boolean => GOODBYE.test(wordsIn(text) ?? "?");
export const isGreeting = (text: string): boolean =>
  /^(?:hi|hello|hey|hallo|hola|bonjour|good morning)(?: there)?$/.test(wordsIn(text) ?? "");
