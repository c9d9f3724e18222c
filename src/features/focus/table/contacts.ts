// Ways to reach a person, by their shape. It errs towards finding one.

const EMAIL_OR_HANDLE = /[\p{L}\p{N}._%+-]{0,64}@[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,80}[\p{L}\p{N}]/u;
const LINK = /\b(?:https?:\/\/|www\.|linkedin\.com\/)\S{1,300}/;
const PHONE =
  /(?<![\d.,$€£-])(?!\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{4})(?:\+\d(?:[ ().-]{0,2}\d){6,14}|\(?\d(?:[ ()-]{0,2}\d){8,14}|(?!\d{1,3}(?:\.\d{3})+(?!\.?\d))\d{1,5}(?:\.\d{2,8}){2,5}|\d{3}-\d{4})(?![\d,]\d)/;
const STREET =
  /\b\d{1,5},? (?:\p{Lu}\p{L}{1,20} ){1,3}(?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Way|Blvd)\b/u;
const OTHER_CONTACT = new RegExp([LINK, PHONE, STREET].map(({ source }) => source).join("|"), "gu");
const EVERY_EMAIL = new RegExp(EMAIL_OR_HANDLE, "gu");

export const emailsIn = (text: string): string[] => (text.includes("@") && text.match(EVERY_EMAIL)) || [];

/** Puts `mark` in the place of each email address, handle, link, phone number and street address. */
export const withoutContacts = (text: string, mark: string): string =>
  (text.includes("@") ? text.replace(EVERY_EMAIL, mark) : text).replace(OTHER_CONTACT, mark);

export const hasContact = (text: string): boolean => withoutContacts(text, "") !== text;
