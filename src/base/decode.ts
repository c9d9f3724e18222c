import { isUtf8 } from "node:buffer";
import { createRequire } from "node:module";
import { t } from "./lines.ts";
import { Problem } from "./problem.ts";

const require = createRequire(import.meta.url);

/** What Windows, Excel and PowerShell save in. With every encoding to choose from, a short file is misjudged. */
const SAVED_IN = `utf-16 utf-16-le utf-16-be utf-32 gb18030 big5hkscs cp932 cp949
  windows-1251 windows-1252 windows-1253 windows-1255 windows-1256`.split(/\s+/);

/** The one place where a person's file becomes text. It drops a byte-order mark, and keeps line ends. */
export function decode(bytes: Uint8Array): string {
  // The detector takes 50 MB, and calls a coloured diff binary, so it is asked only about what is not UTF-8.
  if (isUtf8(bytes)) return new TextDecoder().decode(bytes);
  const { chardet } = require("jschardet") as typeof import("jschardet");
  const iconv = require("iconv-lite") as typeof import("iconv-lite");
  const { encoding } = chardet.detect(bytes, { includeEncodings: SAVED_IN, preferSuperset: true });
  if (!encoding) throw new Problem(t("notText"));
  return iconv.decode(bytes, encoding);
}

export const textOf = (bytes: Uint8Array): string => decode(bytes).replace(/\r\n?/g, "\n");
