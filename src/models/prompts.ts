import { promptFile } from "../base/prompt-file.ts";

export const prompt = promptFile(new URL("prompts.md", import.meta.url));
