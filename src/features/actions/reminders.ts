import { language } from "../../base/catalogue.ts";
import { sha256 } from "../../base/digest.ts";
import { switchLanguage } from "../../base/language.ts";
import { audiencePath, type Place } from "../../base/place.ts";
import { DAY_MS, dayOf, HOUR_MS } from "../../base/time.ts";
import { languageAt } from "../../core/commands/language.ts";
import type { Services } from "../../core/commands/verb.ts";
import { channelSettings } from "../../core/room/channel-settings.ts";
import { knownZone } from "../../core/room/known-zone.ts";
import type { Uses } from "../../core/room/parts.ts";
import { DeliveryError } from "../../core/room/platform.ts";
import { isPassing } from "../../core/room/post-sender.ts";
import { instantOf } from "../../dates/zones.ts";
import { actionLine } from "../../memory/action-line.ts";
import { Actions } from "../../memory/actions.ts";
import type { Remembered } from "../../memory/remembered.ts";
import type { Job, Store } from "../../store/store.ts";
import { t } from "./lines.ts";

/** By action item: the time that its owner named, or that it has had its reminder. */
type Items = Record<number, number | "sent">;

interface Reminders {
  /** Where they are posted: the channel, or the private thread or conversation that the items belong to. */
  place: Place;
  items: Items;
  /** By action item: the date and owner that its state in `items` is for. */
  terms?: Record<number, string>;
  /** That in which an item was last noted, for a channel that has none of its own. */
  language?: string;
}

const MORNING_MS = 9 * HOUR_MS;
/** An item that is made on the day when it is due is not reminded of at once. */
const SOONEST_MS = 3 * HOUR_MS;

/** Names both the stored state and its job. */
const keyOf = (place: Place): string => `reminders:${audiencePath(place)}`;

async function changeState(
  store: Store,
  place: Place,
  change: (state: Required<Reminders>) => void,
): Promise<void> {
  await store.values.update<Reminders>(keyOf(place), (known) => {
    const where = place.privacy ? place : { ...place, thread: undefined };
    const state = {
      place: where,
      items: { ...known?.items },
      terms: { ...known?.terms },
      language: language(),
    };
    change(state);
    return state;
  });
}

const termsOf = ({ due, remindAt, owner }: Remembered): string =>
  sha256(`${due}/${remindAt}/${owner?.id}`).slice(0, 12);

/** Has every dated action item reminded of, whatever made it. */
export function watchActions({ store, memory }: Uses<"store" | "memory">): void {
  memory.onChange(async (place, changed) => {
    const dated = changed.filter(({ type, due }) => type === "action" && due);
    if (dated.length === 0) return;
    await changeState(store, place, ({ items, terms }) => {
      for (const action of dated) {
        const { id, remindAt, noted } = action;
        // A new date or owner gets a new reminder.
        if (terms[id] ? terms[id] !== termsOf(action) : noted) delete items[id];
        if (remindAt) items[id] ??= remindAt;
        terms[id] = termsOf(action);
      }
    });
    await store.queue.wake(keyOf(place));
  });
}

/** Posts the reminders that are due, and resolves to the next one's time. */
export async function workReminders(services: Services, job: Job): Promise<number | undefined> {
  const { store, memory, access } = services;
  const state = await store.values.get<Reminders>(job.key);
  if (!state) return undefined;
  const { place, items } = state;
  switchLanguage(await languageAt(place, services, { locale: state.language }));
  const tomorrow = Date.now() + DAY_MS;
  const isSilent = (await channelSettings(store, place)).off || !access.allowsPlace(place);
  if (isSilent || !(await memory.isOn(place))) return tomorrow;

  let next: number | undefined;
  for (const action of await new Actions(memory).open(place)) {
    const at = items[action.id] ?? (await morningOf(services, place, action));
    if (at === "sent" || at === undefined || job.closing.aborted) continue;
    if (at > Date.now()) next = Math.min(at, next ?? at);
    else {
      await remind(services, place, action, job.closing);
      await changeState(store, place, (known) => void (known.items[action.id] = "sent"));
    }
  }
  return next;
}

/** Nothing for an item with no date, or with one that had passed when it was noted. */
async function morningOf(services: Services, place: Place, action: Remembered): Promise<number | undefined> {
  const { due = "", owner, at } = action;
  const day = Date.parse(due);
  if (Number.isNaN(day) || due < dayOf(at - DAY_MS)) return undefined;
  const zone = owner?.id && (await knownZone(services, place, { id: owner.id, name: owner.name }));
  return Math.max(instantOf(day + MORNING_MS, zone || "UTC"), at + SOONEST_MS);
}

async function remind(
  services: Services,
  place: Place,
  action: Remembered,
  signal: AbortSignal,
): Promise<void> {
  const { id, at, owner } = action;
  const words = {
    text: t("due", { item: actionLine(action) }),
    notify: owner?.id ? { id: owner.id, name: owner.name } : undefined,
    buttons: [{ label: t("doneButton"), command: `done ${id}` }],
  };
  try {
    // An earlier attempt may have posted it and died before noting that.
    const options = { unsure: true, signal };
    await services.postSender.say(
      services.platformAt(place),
      place,
      `reminder/${at}/${id}/${termsOf(action)}`,
      words,
      options,
    );
  } catch (error) {
    if (!(error instanceof DeliveryError) || isPassing(error)) throw error;
    services.telemetry.log.warn({ reminders: keyOf(place), reason: error.message }, "reminder refused");
  }
}
