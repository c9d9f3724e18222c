import type { Catalog } from "../../cast/cast.ts";
import { chatSteps } from "../../chat/chat.ts";
import { type Derived, type Heard, notice } from "../../core/log/entry.ts";
import { heardAfter, isHeard, type Room } from "../../core/log/room.ts";
import { MORE, NEXT } from "../../core/log/signals.ts";
import { isOnlyEmoji } from "../../core/room/addressing.ts";
import { announce, type Step, stepFor } from "../../core/steps/step.ts";
import { latestDraft } from "./drafts.ts";
import { t } from "./lines.ts";
import { draftPlan } from "./plan.ts";
import { agendaNotice, questionNotices } from "./posts.ts";
import { ANSWER, draftResult, type Plan, START } from "./state.ts";

const THUMBS_UP = /^(?:👍|:\+1:)/;

const isForTheChair = ({ to }: Heard): boolean => to === "room" || to === "group" || to === "everyone";

const isAnsweredAfter = (room: Room, after: number): boolean =>
  ANSWER.all(room).some(({ seq }) => seq > after);

/** From the request to a confirmed agenda: a draft, perhaps some questions, and a new draft for each change. */
export function agendaSteps(room: Room, catalogFor: (room: Room) => Promise<Catalog>): Step[] {
  const { count, result, plan } = latestDraft(room);
  const request = heardAfter(room, room.since).find((line) => !line.earlier && isForTheChair(line));
  const sources = result?.sources ?? (request && { first: request.seq, last: request.seq });
  const draft = stepFor(draftResult(count + 1), {
    who: t("chair"),
    async run(context) {
      const value = await draftPlan(context, room, await catalogFor(room), plan);
      // An agenda on an answer that was changed meanwhile is not worth posting.
      if (isAnsweredAfter(await context.room(), value.sawUpTo)) return { again: true };
      const posts =
        value.unclear.length > 0
          ? questionNotices(value)
          : [agendaNotice(value, count + 1, Boolean(room.setup.unattended))];
      return { value, sources, entries: posts.map((post) => ({ ...post, sources })) };
    },
  });
  if (!result) {
    const hasBackground = room.talk.some((line) => line.seq < room.since || (isHeard(line) && line.earlier));
    if (request || hasBackground) return [draft];
    const text = t(room.setup.unattended ? "askForTopicUnattended" : "askForTopic");
    return [announce("meeting/topic", notice(text)), ...chatSteps(room, room.since)];
  }
  if (!result.failure && !plan) return result.reworded && request ? [draft] : withdrawn(room);

  const since = result.failure || !plan ? result.seq : plan.sawUpTo;
  const heard = heardAfter(room, since).filter(({ author }) => !author.bot);
  const isNew = ({ seq }: { seq: number }): boolean => seq > result.seq;
  const goOn = [...NEXT.all(room), ...MORE.all(room)].some(isNew);
  const talk = (): Step[] => chatSteps(room, since);
  if (result.failure || !plan) return goOn || heard.some(isForTheChair) ? [draft] : talk();
  if (plan.unclear.length > 0) {
    const answers = ANSWER.all(room).filter(isNew);
    const answered = new Set(answers.map(({ value }) => value.question));
    return goOn || answered.size === plan.unclear.length || heard.some(isForTheChair) ? [draft] : talk();
  }
  const confirms = ({ text }: Heard): boolean => THUMBS_UP.test(text) && isOnlyEmoji(text);
  if (heard.some(isForTheChair) || isAnsweredAfter(room, since)) return [draft];
  const isConfirmed = room.setup.unattended || goOn || heard.some((line) => isNew(line) && confirms(line));
  return isConfirmed ? [start(plan, { sources })] : talk();
}

const start = (plan: Plan, { sources }: Derived): Step =>
  stepFor(START, {
    run: () => ({
      value: plan,
      sources: sources && { ...sources, outlasts: "edits" },
      entries: [{ type: "changed", setup: { cast: plan.experts } }],
    }),
  });

/** The agenda was made from a message, and went when that message did. */
export function withdrawn(room: Room): Step[] {
  const told = room.results.get("meeting/withdrawn");
  return told ? chatSteps(room, told.seq) : [announce("meeting/withdrawn", notice(t("withdrawn")))];
}
