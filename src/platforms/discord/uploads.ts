import type { APIAttachment } from "discord.js";
import { Problem } from "../../base/problem.ts";
import type { Upload } from "../../material/upload.ts";

const CDN = ["https://cdn.discordapp.com", "https://media.discordapp.net"];

export function uploadOf({ filename: name, size, url }: APIAttachment, apiUrl?: string): Upload {
  const origins = apiUrl ? [...CDN, new URL(apiUrl).origin] : CDN;
  return {
    name,
    size,
    async read(maxBytes) {
      if (!URL.canParse(url) || !origins.includes(new URL(url).origin)) {
        throw new Problem(`${name} is not stored on Discord: attach the file itself.`);
      }
      try {
        const response = await fetch(url, { redirect: "error", signal: AbortSignal.timeout(30_000) });
        if (!response.ok) throw new Error(`status ${response.status}`);
        const chunks: Uint8Array[] = [];
        let length = 0;
        for await (const chunk of response.body as unknown as AsyncIterable<Uint8Array>) {
          length += chunk.length;
          if (length > maxBytes) throw new Problem(`${name} is too large: attach a smaller part of it.`);
          chunks.push(chunk);
        }
        return Buffer.concat(chunks);
      } catch (error) {
        throw error instanceof Problem
          ? error
          : new Problem(`Discord would not hand over ${name}: attach it again.`);
      }
    },
  };
}
