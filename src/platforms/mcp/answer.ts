import { inLanguage } from "../../base/language.ts";
import { linksShown } from "../../base/links.ts";
import { bullets, paragraphs, stacked } from "../../base/wording.ts";
import type { Services } from "../../core/commands/verb.ts";
import type { Heard, Logged, Notice, Said } from "../../core/log/entry.ts";
import { isHeard, isSaid, languageOfRoom, type Room, talkAfter } from "../../core/log/room.ts";
import { formatOf } from "../../core/room/plan.ts";
import { linksIn } from "../../material/links/addresses.ts";
import type { FormatReport } from "../../record/format-report.ts";
import type { AnswerData } from "./answer-data.ts";
import { REVIEW } from "./questions.ts";

type Status = AnswerData["status"];

export interface Answer {
  /** Some clients show their model only the text and some only the data, so each is whole. */
  text: string;
  data: AnswerData;
}

/** What a room has come to since its newest question. */
export async function answerOf(
  services: Services,
  room: Room,
  { isRunning, notes }: { isRunning: boolean; notes: string[] },
): Promise<Answer> {
  const asked = room.talk.findLast(isHeard);
  const [notices, usage] = await Promise.all([
    noticesSince(services, room, asked),
    services.ledger.room(room.place, room.opened.at),
  ]);
  const said = talkAfter(room, asked?.seq ?? 0).filter(isSaid);
  const status = isRunning ? "running" : statusOf(services, room, asked, said);
  const format = formatOf(services, room);
  const [report, standing = []] = inLanguage(
    languageOfRoom(room),
    () => [format.formatReport?.(room), format.openerLines?.(room)] as const,
  );
  const thread = [...notices, ...said].sort((a, b) => a.seq - b.seq).map(shown);
  const remarks = [
    ...notes,
    ...(linksIn(asked?.text ?? "").length > 0 ? ["No link was read: send what is behind it."] : []),
    ...(status === "done" && thread.length === 0 && report ? [unchanged(report)] : []),
  ];
  const next = nextFor(status, room, services);
  const parts = [...remarks, ...thread, stacked(...standing)];
  return {
    text: paragraphs(...parts.map((part) => linksShown(part)), next),
    data: {
      room: room.place.thread ?? "",
      status,
      turns: said.map(({ speaker, text, isRefuted }) => ({
        speaker: speaker.name,
        text: linksShown(text),
        refuted: isRefuted,
      })),
      ...report?.data,
      notices: [...remarks, ...notices.map(({ text }) => text)].map((text) => linksShown(text)),
      usage,
      next,
    },
  };
}

/** The first answer has the opener too, which names the cast. */
async function noticesSince(
  { rooms }: Services,
  room: Room,
  asked: Logged<Heard> | undefined,
): Promise<Logged<Notice>[]> {
  const from = asked?.seq ?? 0;
  const live = asked === room.talk.find(isHeard) ? [...room.live.values()].map(({ entry }) => entry) : [];
  const later = (await rooms.entries(room.key, from)).filter((entry) => entry.type === "notice");
  return [...live.filter(({ seq }) => seq < from), ...later].filter(({ text }) => text);
}

function statusOf(services: Services, room: Room, asked: Logged<Heard> | undefined, said: Said[]): Status {
  const from = asked?.seq ?? 0;
  if (room.status === "open" || room.stoppedAt > from) return "stopped";
  const format = formatOf(services, room);
  const isUnanswered = said.length === 0;
  // The format judges the whole room, which says nothing of later talk that has had its answer.
  const isJudged = isUnanswered || asked?.attachments !== undefined;
  const hasFailed =
    room.failures.some(({ seq, capped }) => seq > from && (capped || isUnanswered)) ||
    (isJudged && format.runStatus?.(room) === "failed") ||
    // No findings must not pass for a clean review.
    (services.models.offline && room.setup.format === REVIEW);
  return hasFailed ? "failed" : "done";
}

const shown = (line: Said | Notice): string =>
  line.type === "said"
    ? `**${line.speaker.name}${line.isRefuted ? " (refuted by the check)" : ""}:** ${line.text}`
    : line.text;

const unchanged = ({ sections }: FormatReport): string =>
  paragraphs(
    "Nothing has changed since the last answer, which stands.",
    ...sections.map(
      ({ title, points }) => points && stacked(`**${title}**`, bullets(points.map(({ text }) => text))),
    ),
  );

function nextFor(status: Status, { place, setup }: Room, { models }: Services): string {
  const call = (tool: string): string => `call ${tool} with room "${place.thread}"`;
  if (status === "running") return `Not finished: ${call("wait_for_party")} for the whole answer.`;
  if (status === "stopped") return `Stopped before the end. To go on, ${call("follow_up")}.`;
  if (models.offline)
    return "No model is connected, so these are stock questions and no opinion. Tell the user to run `partyline setup` in this folder and restart this server.";
  if (status === "done") return `Done. To ask more, ${call("follow_up")}.`;
  const tool = setup.format === REVIEW ? "review_changes" : "follow_up";
  return `This answer is not whole: tell the user why. To try again once that is mended, ${call(tool)}.`;
}
