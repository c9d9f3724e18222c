import { t } from "./lines.ts";
import { Problem } from "./problem.ts";

export function textOf(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw new Problem(t("notUtf8"));
  }
}
