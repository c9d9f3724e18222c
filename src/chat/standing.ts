import { z } from "zod";
import { declareResult } from "../core/log/declared.ts";
import type { Room } from "../core/log/room.ts";
import { markdownText } from "../record/escape.ts";
import type { FormatReport } from "../record/format-report.ts";
import { t } from "./lines.ts";
import { turnsAfter } from "./round.ts";

/** In the order in which they are shown. */
export const LINE_KINDS = ["crux", "check", "trial", "clash"] as const;

const Line = z.object({ kind: z.enum(LINE_KINDS), text: z.string(), turn: z.number() });

/** "Where this stands": the host's few lines on an open decision, from the talk up to an entry. */
export const STANDING = declareResult("standing", z.object({ upTo: z.number(), lines: z.array(Line) }));

type CitedLine = Omit<z.infer<typeof Line>, "turn"> & { by: string; link?: string };

/** A line stands only as long as the turn that it comes from. */
function citedLines(room: Room): CitedLine[] {
  const lines = STANDING.read(room)?.lines ?? [];
  const turns = turnsAfter(room, Math.min(...lines.map(({ turn }) => turn)) - 1);
  return lines.flatMap(({ kind, text, turn }) => {
    const by = turns.find(({ seq }) => seq === turn)?.speaker.name;
    return by ? { kind, text, by, link: room.links.get(turn) } : [];
  });
}

const shown = ({ kind, text, by }: CitedLine): string => `${t(`standing.${kind}`, { text })} (${by})`;

/** As Markdown, under their title. Links are left to the record, since an opener has little space. */
export function standingLines(room: Room): string[] {
  const lines = citedLines(room).map((line) => `- ${markdownText(shown(line))}`);
  return lines.length > 0 ? [`**${t("standing.title")}**`, ...lines] : [];
}

export function standingReport(room: Room): FormatReport | undefined {
  const standing = citedLines(room);
  if (standing.length === 0) return undefined;
  const points = standing.map((line) => ({ text: shown(line), link: line.link }));
  return { data: { standing }, sections: [{ title: t("standing.title"), inPost: true, points }] };
}
