// What gives a customer away. It errs towards leaving out.

const EMAIL_OR_HANDLE = /[\p{L}\p{N}._%+-]{0,64}@[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,80}[\p{L}\p{N}]/u;
const LINK = /\b(?:https?:\/\/|www\.|linkedin\.com\/)\S{1,300}/;
const PHONE =
  /(?<![\d.,$€£-])(?!\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{4})(?:\+\d(?:[ ().-]{0,2}\d){6,14}|\(?\d(?:[ ()-]{0,2}\d){8,14}|\d{3}\.\d{3}\.\d{4}|\d{3}-\d{4})(?![\d,]\d)/;
const STREET =
  /\b\d{1,5},? (?:\p{Lu}\p{L}{1,20} ){1,3}(?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Way|Blvd)\b/u;
const OTHER_CONTACT = new RegExp([LINK, PHONE, STREET].map(({ source }) => source).join("|"), "gu");
const EVERY_EMAIL = new RegExp(EMAIL_OR_HANDLE, "gu");

export const emailsIn = (text: string): string[] => (text.includes("@") && text.match(EVERY_EMAIL)) || [];

/** Puts `mark` in the place of each email address, handle, link, phone number and street address. */
export const withoutContacts = (text: string, mark: string): string =>
  (text.includes("@") ? text.replace(EVERY_EMAIL, mark) : text).replace(OTHER_CONTACT, mark);

export const hasContact = (text: string): boolean => withoutContacts(text, "") !== text;

const anyWord = (words: string): RegExp => new RegExp(`(?:^| )(?:${words})(?: |$)`);

const CONTACT_HEADING = anyWord(
  "e ?mail|mail|phone|tel|telephone|telefon|telefono|mobile|cell|fax|address|adresse|direccion|street|zip|postcode|postal|ip|url|website|linkedin|twitter|handle|login name|password|id|uuid|ssn|iban|passport|dob|birthday|birth|birthdate|latitude|longitude",
);
const NAME_HEADING = anyWord(
  "(?:first|last|full|sur|fore|nick|user|vor|nach)?names?|nom|prenom|nombre|apellidos?|nome|naam|姓名|名前|氏名|owner|manager|rep|csm|assignee|interviewer|author|by",
);
const WHO_HEADING =
  /^(?:customer|client|cliente|kunde|user|contact|person|who|respondent|participant|interviewee|member|buyer|lead|agent|first|last|company|account|organi[sz]ation|employer)$/;
const KIND_HEADING = anyWord(
  "plan|tier|product|feature|segment|type|category|industry|sector|country|region|state|city|role|title|job|department|channel|source|status|stage|goals?|pains?|reason|size|tool|competitor|language",
);

const wordsIn = (heading: string): string =>
  heading
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()
    .toLowerCase();

const LIKE_A_NAME = /^\p{Lu}[\p{L}'’.-]{1,30}(?:,? (?:\p{Ll}{2,3} ){0,2}\p{Lu}[\p{L}'’.-]{0,30}){0,3}$/u;
const YES_OR_NO = /^(?:y|n|yes|no|true|false|0|1)$/i;
/** More different names than this are not a handful of plans or regions. */
const FEW = 12;

/** Whether a column says who people are or how to reach them, going by its heading and a sample of its texts. */
export function personalKind(
  heading: string,
  sample: string[],
  rows: number,
): "name" | "contact" | undefined {
  const words = wordsIn(heading);
  const most = (test: (text: string) => boolean): boolean => sample.filter(test).length > sample.length / 2;
  if (sample.every((text) => YES_OR_NO.test(text))) return undefined;
  if (CONTACT_HEADING.test(words) || most((text) => withoutContacts(text, "").length < text.length / 2))
    return "contact";
  if (KIND_HEADING.test(words)) return undefined;
  if (NAME_HEADING.test(words) || WHO_HEADING.test(words)) return "name";
  const areMany = sample.length > FEW || sample.length > rows * 0.8;
  return areMany && most((text) => LIKE_A_NAME.test(text)) ? "name" : undefined;
}
