// What the store holds after people have changed their minds, or have sent too much.
import { readRows } from "../../src/store/export-file.ts";
import type { Thread } from "./checks.ts";
import type { Stage } from "./stage.ts";

/** Each word that was taken back and is still stored, and each decision that is not kept as it now stands. */
export async function checkKept({ store, words }: Stage): Promise<Record<string, string[]>> {
  const surviving: string[] = [];
  const decisions: { key: string; text: string }[] = [];
  for await (const row of readRows(store.transfer.export())) {
    const { key, value } = row as { key: string; value?: any };
    const json = JSON.stringify(row);
    for (const word of words.erased) if (json.includes(word)) surviving.push(`${word} is in ${key}`);
    const listed = key.startsWith("memory:")
      ? value.filter(({ type }) => type === "decision")
      : (value?.minutes?.decisions ?? []);
    decisions.push(...listed.map(({ text }) => ({ key, text })));
  }
  return {
    "erased words are gone": surviving,
    "a decision whose message stands is kept": words.decided.flatMap((word) =>
      ["memory", "record"].flatMap((kind) => {
        const { length } = decisions.filter(({ key, text }) => key.startsWith(kind) && text.includes(word));
        return length === 1 ? [] : `${word} is in ${length} decisions in the ${kind}`;
      }),
    ),
  };
}

export function checkOversized({ deeds, slack, count }: Stage, threads: Thread[]): string[] {
  // Nobody sends any other file. Only the fake Slack lists its downloads.
  const downloads = slack.state.calls.filter(({ method }) => method === "download");
  return [
    ...downloads.map(({ args }) => `${String(args.file)} was downloaded`),
    ...deeds
      .filter(({ kind }) => kind === "oversized")
      .flatMap(({ id, spot }) => {
        const log = threads.find(({ thread }) => thread === spot.thread)?.log ?? [];
        // Whether it is logged, and its notice posted, is for the other checks to say.
        const line = log.find((entry) => entry.type === "heard" && entry.messageId === id);
        if (line?.type !== "heard") return [];
        count("oversized messages checked");
        const told = log.filter((entry) => entry.type === "notice" && /one message takes/.test(entry.text));
        return [
          ...(line.attachments ? [`the files of ${id} are logged`] : []),
          ...(told.length === 1 ? [] : [`${id} was refused ${told.length} times`]),
        ];
      }),
  ];
}
