import { decode } from "../../base/decode.ts";
import { Problem } from "../../base/problem.ts";
import { asLabel } from "../../cast/label.ts";
import { type Upload, uploadOfBytes } from "../upload.ts";
import { leadsToCode, plainForm } from "./addresses.ts";
import { type Download, download, type PrivateHosts } from "./download.ts";
import { extract } from "./extract.ts";
import type { Fetching } from "./limits.ts";
import { t } from "./lines.ts";

/** An article can have a sign-in form beside it. A sign-in page has few other words. */
const LONGEST_SIGN_IN = 1_000;
const EXTENSIONS = new Map([
  ["text/csv", "csv"],
  ["application/vnd.openxmlformats-officedocument.wordprocessingml.document", "docx"],
  ["application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "xlsx"],
]);

/** What is at an address on the web, as a file. A page or a PDF becomes Markdown, which no review takes for code. */
export async function readPage(link: string, listed: PrivateHosts, fetching: Fetching): Promise<Upload> {
  const asked = plainForm(link);
  const got = await download(asked, listed, fetching);
  const { bytes, type } = got;
  const name = nameOf(got);
  const start = Buffer.from(bytes.subarray(0, 100)).toString("latin1");
  if (start.startsWith("%PDF-")) {
    const { text } = await extract({ pdf: bytes }, fetching.signal);
    // A scan has no text, so the model reads its pictures.
    return text
      ? uploadOfBytes(`${name}.md`, text)
      : uploadOfBytes(name.replace(/(?:\.pdf)?$/i, ".pdf"), bytes);
  }
  if (!type.includes("html") && (type || !start.trimStart().startsWith("<")))
    return uploadOfBytes(name, bytes);

  const { title, text, hasSignIn } = await extract({ html: decode(bytes) }, fetching.signal);
  if ((hasSignIn || leadsBack(got.url, asked)) && text.length < LONGEST_SIGN_IN)
    throw new Problem(t("signIn"));
  if (leadsToCode(link)) throw new Problem(t("notADiff"));
  if (!text) throw new Problem(t("noText"));
  return uploadOfBytes(`${asLabel(title) || name}.md`, title ? `# ${title}\n${text}` : text);
}

/** A sign-in page is told where to return to. */
const leadsBack = (reached: URL, asked: URL): boolean =>
  reached.pathname !== asked.pathname &&
  asked.pathname !== "/" &&
  [...reached.searchParams.values()].some((value) => value.includes(asked.pathname));

/** Its extension says how a file is read, so one without any gets that of its type. */
function nameOf({ url, type, fileName }: Download): string {
  const name = (fileName ?? url.pathname.split("/").findLast(Boolean) ?? "index").slice(-80);
  const extension = EXTENSIONS.get(type);
  if (extension && !name.endsWith(`.${extension}`)) return asLabel(`${name}.${extension}`, 100);
  return asLabel(name.includes(".") || type.startsWith("image/") ? name : `${name}.txt`, 100);
}
