import type { Person, Place } from "../../base/place.ts";
import { DAY_MS } from "../../base/time.ts";
import type { Party } from "../../cast/cast.ts";
import { openRoom } from "../../core/commands/open.ts";
import type { Services } from "../../core/commands/verb.ts";
import { notice, UNASKED } from "../../core/log/entry.ts";
import { HOST_NAME } from "../../core/log/room.ts";
import { roomKey } from "../../core/log/rooms.ts";
import { channelSettings } from "../../core/room/channel-settings.ts";
import type { Words } from "../../core/room/posts.ts";
import type { Upload } from "../../material/upload.ts";
import { markdownText, safeLink } from "../../record/escape.ts";
import { type Agreement, findAgreement } from "./agreement.ts";
import { talkAround, talkSince } from "./channel-talk.ts";
import { t } from "./lines.ts";
import { prompt } from "./prompts.ts";
import { timesAfter } from "./recurrence.ts";
import { changeSchedule, readsChannel, type Schedule, scheduledParty } from "./schedules.ts";
import { showRecurrence } from "./show-recurrence.ts";
import { noteQuoted } from "./stored-kinds.ts";

/** A topic that a schedule sets is nobody's words, so no record can take it for a person's decision. */
const HOST: Person = { id: "host", name: HOST_NAME, bot: true };

const MOST_UNJOINED = 3;
const MOST_QUIET = 8;
const FURTHEST_BACK_MS = 35 * DAY_MS;
/** The type of the memory entry in which a party keeps what it took up. */
const TAKEN_UP = "taken-up";

/** One time at which a schedule comes due. */
export interface Occurrence {
  schedule: Schedule;
  /** The same on every attempt, so that a post which is already there is found and not repeated. */
  id: string;
  /** A line for the opener. */
  remark?: string;
  closing: AbortSignal;
}

/** Opens the room, or says why not. Resolves to what has changed about the schedule. */
export async function openScheduledRoom(services: Services, planned: Occurrence): Promise<Partial<Schedule>> {
  const { store, access, library, memory, rooms, platformAt } = services;
  const { id, place: was, by } = planned.schedule;
  // A channel that has since been shared with outsiders must not be given the operator's files.
  const place = (await platformAt(was).placeNow?.(was)) ?? was;
  const schedule = { ...planned.schedule, place };
  const occurrence = { ...planned, schedule };
  const channel = await channelSettings(store, place);
  if (channel.off || !access.allowsPlace(place)) return { readUntil: Date.now() };

  const catalog = await library.catalog(services.viewOf(place, by ?? HOST));
  const party = scheduledParty(services, catalog, schedule.party);
  if (!party) return pause(services, occurrence, t("paused.noParty", { id, party: schedule.party }));
  if (by && !(await isStillAllowed(services, place, by)))
    return pause(services, occurrence, t("paused.notAllowed", { id, name: markdownText(by.name) }));
  if (await wentUnjoined(services, schedule))
    return pause(services, occurrence, t("paused.unjoined", { id, party: party.name }));

  const readUntil = Date.now();
  const reads = readsChannel(services, schedule, party);
  if (reads && services.models.offline) return pause(services, occurrence, t("paused.noModel", { id }));
  const { agreement, around = [] } = reads ? await agreementFor(services, occurrence, party) : {};
  if (reads && !agreement) {
    if (schedule.quiet + 1 >= MOST_QUIET)
      return pause(services, occurrence, t("paused.quiet", { id, party: party.name, times: MOST_QUIET }));
    await tell(services, occurrence, { text: t("nothingNew", { party: party.name }) });
    return { readUntil, quiet: schedule.quiet + 1 };
  }

  const note = [
    [t("opener.schedule", { id, when: showRecurrence(schedule.when) }), occurrence.remark]
      .filter(Boolean)
      .join(" "),
    agreement
      ? describeAgreement(agreement)
      : schedule.topic && `\n${t("opener.topic", { topic: markdownText(schedule.topic) })}\n`,
  ];
  const words = agreement ? prompt("topic", { quote: agreement.quote, by: agreement.by }) : schedule.topic;
  const rules = [...(channel.rules ?? []), prompt("standing"), ...(reads ? [] : [prompt("unread")])];
  const opened = await openRoom(
    { words, literal: true, party, memory: true, origin: UNASKED, note: note.filter(Boolean).join("\n") },
    {
      id: occurrence.id,
      place,
      platform: services.platformAt(place),
      author: HOST,
      uploads: around,
      catalog,
      channel: { ...channel, rules },
    },
    services,
  );
  if (agreement) {
    const { quote, link, people, messageId, thread, author } = agreement;
    if (author) {
      const invitation = notice(t("invitation", { party: party.name }), { notify: author });
      await rooms.append(roomKey(opened), [invitation], { id: `${occurrence.id}/invitation`, wake: true });
    }
    await memory.add(place, [
      { type: TAKEN_UP, party: party.id, text: quote, link, people, messageId, thread },
    ]);
  }
  const openedAt = (await rooms.read(roomKey(opened)))?.opened.at ?? readUntil;
  const recent = [...schedule.recent, { thread: opened.thread, openedAt }].slice(-MOST_UNJOINED);
  return { readUntil, recent, quiet: 0 };
}

/** The platform is asked only if it takes a role to let them in. */
async function isStillAllowed({ access, platformAt }: Services, place: Place, by: Person): Promise<boolean> {
  if (access.allowsPerson(place, { ...by, roles: [] })) return true;
  return access.allowsPerson(place, (await platformAt(place).personNow?.(place, by)) ?? by);
}

async function agreementFor(
  services: Services,
  { schedule, id, closing }: Occurrence,
  party: Party,
): Promise<{ agreement?: Agreement; around?: Upload[] }> {
  const { place, when, readUntil, recent } = schedule;
  const now = Date.now();
  // The first occurrence looks back as far as it is to the next one, and at least a week.
  const [soon = 0, later = 0] = await timesAfter(when, now, 2);
  const since = Math.max(readUntil ?? now - Math.max(later - soon, 7 * DAY_MS), now - FURTHEST_BACK_MS);
  // If this first reading fails, the next one starts where it did.
  if (readUntil === undefined) await changeSchedule(services.store, schedule, { readUntil: since });
  const platform = services.platformAt(place);
  const ownThreads = recent.map(({ thread }) => thread);
  const messages = await talkSince(platform, place, since, ownThreads);

  async function pick(): Promise<Agreement | undefined> {
    const kept = (await services.memory.isOn(place)) ? await services.memory.list(place) : [];
    const earlier = kept.filter((entry) => entry.type === TAKEN_UP && entry.party === party.id).slice(-20);
    const caller = { place, opened: now, signal: closing };
    const agreement = await findAgreement(services, { since, earlier, messages }, caller);
    if (!agreement) return undefined;
    await noteQuoted(services.store, place, agreement);
    await changeSchedule(services.store, schedule, { picked: { occurrence: id, agreement } });
    return agreement;
  }
  const agreement = schedule.picked?.occurrence === id ? schedule.picked.agreement : await pick();
  return agreement ? { agreement, around: await talkAround(platform, place, agreement, messages) } : {};
}

function describeAgreement({ quote, by, link, unread }: Agreement): string {
  const address = safeLink(link);
  const source = address ? `[${markdownText(by)}](${address})` : markdownText(by);
  const gap = unread > 0 ? ` ${t("opener.unread", { count: unread })}` : "";
  return `\n${t("opener.agreement", { source })}${gap}\n> ${markdownText(quote)}\n`;
}

async function wentUnjoined({ rooms, records }: Services, { place, recent }: Schedule): Promise<boolean> {
  if (recent.length < MOST_UNJOINED) return false;
  for (const { thread, openedAt } of recent) {
    const room = await rooms.read(roomKey({ ...place, thread }));
    // A record outlasts its transcript.
    const people = room?.people ?? (await records.get({ ...place, thread }, openedAt))?.data.people;
    if (Array.isArray(people) && people.length > 0) return false;
    if (room?.signals.some(({ by }) => by && !by.bot && by.id !== HOST.id)) return false;
  }
  return true;
}

async function pause(services: Services, occurrence: Occurrence, reason: string): Promise<Partial<Schedule>> {
  const { id } = occurrence.schedule;
  await tell(services, occurrence, {
    text: `${reason} ${t("paused.howToStart", { id })}`,
    buttons: [{ label: t("paused.button"), command: `unpause ${id}` }],
  });
  return { paused: true };
}

export async function tell(services: Services, occurrence: Occurrence, words: Words): Promise<void> {
  const { place } = occurrence.schedule;
  await services.postSender.say(services.platformAt(place), place, `instead/${occurrence.id}`, words, {
    unsure: true,
    signal: occurrence.closing,
  });
}
