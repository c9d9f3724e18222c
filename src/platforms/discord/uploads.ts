import type { APIAttachment } from "discord.js";
import { Problem } from "../../base/problem.ts";
import { readUpTo, type Upload } from "../../material/upload.ts";
import { t } from "./lines.ts";

const CDN = ["https://cdn.discordapp.com", "https://media.discordapp.net"];

export function uploadOf({ filename: name, size, url }: APIAttachment, apiUrl?: string): Upload {
  const origins = apiUrl ? [...CDN, new URL(apiUrl).origin] : CDN;
  return {
    name,
    size,
    async read(maxBytes) {
      if (!URL.canParse(url) || !origins.includes(new URL(url).origin)) {
        throw new Problem(t("fileElsewhere", { name }));
      }
      try {
        const response = await fetch(url, { redirect: "error", signal: AbortSignal.timeout(30_000) });
        if (!response.ok) throw new Error(`status ${response.status}`);
        return await readUpTo(response.body, name, maxBytes);
      } catch (error) {
        throw error instanceof Problem ? error : new Problem(t("fileUnavailable", { name }));
      }
    },
  };
}
