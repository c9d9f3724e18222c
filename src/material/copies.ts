import { type Person, type Place, whoIs } from "../base/place.ts";
import { asLabel } from "../cast/label.ts";
import { t } from "./lines.ts";
import { type Upload, uploadOfBytes } from "./upload.ts";

/** A message that another one points at. A forward may not say whose it was, or where. */
export interface Original {
  id?: string;
  place?: Place;
  author?: Pick<Person, "name"> & { id?: string };
  text: string;
  uploads: Upload[];
  link?: string;
}

/** Its words and files as files of the message that points at it, so that they are material and never a command. */
export function copyOf({ id, place, author, text, uploads, link }: Original): Upload[] {
  const name = author ? t("messageFrom", { name: asLabel(author.name) }) : t("message");
  const by = author?.id ? whoIs({ ...author, id: author.id }) : undefined;
  const source = id && place ? [{ id, place: { ...place, thread: place.thread ?? id }, author: by }] : [];
  const words: Upload[] = text
    ? [{ ...uploadOfBytes(`${name}.txt`, text), pointedAt: { isWords: true } }]
    : [];
  return [...words, ...uploads].map(({ discard: _discard, pointedAt, ...upload }) => ({
    ...upload,
    pointedAt: { ...pointedAt, link, copyOf: [...(pointedAt?.copyOf ?? []), ...source] },
  }));
}
