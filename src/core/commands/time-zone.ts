import { t } from "../../dates/lines.ts";
import type { Button } from "../log/entry.ts";
import { knownZone, zoneKey } from "../room/known-zone.ts";
import type { Uses } from "../room/parts.ts";
import { findVerb } from "./grammar.ts";
import { reply, type VerbRequest, type VerbResponse, type Services } from "./verb.ts";

/** The command that waits for a person's zone. */
interface Waiting {
  channel: string;
  command: string;
}

class ZoneUnknown extends Error {}

/** Runs a command that may need its author's zone. If that is not known, asks, and `learnZone` carries on. */
export async function withZone(
  command: string,
  request: VerbRequest,
  services: Uses<"store" | "platformAt">,
  run: (zoneOf: () => Promise<string>) => Promise<VerbResponse>,
): Promise<VerbResponse> {
  const { place, author } = request;
  try {
    return await run(
      async () => (await knownZone(services, place, author)) ?? Promise.reject(new ZoneUnknown()),
    );
  } catch (error) {
    if (!(error instanceof ZoneUnknown)) throw error;
    return reply(t("zone.ask"), { buttons: [await awaitZone(command, request, services)] });
  }
}

/** Has a command run once its author gives their zone, and resolves to the button with which they can. */
export async function awaitZone(
  command: string,
  { place, author }: VerbRequest,
  { store }: Uses<"store">,
): Promise<Button> {
  await store.transient.update<Waiting>(zoneKey(place, author), () => ({ channel: place.channel, command }));
  return { label: t("zone.button"), command: "set timezone", ask: t("zone.form") };
}

export async function learnZone(
  zone: string,
  request: VerbRequest,
  services: Services,
): Promise<VerbResponse> {
  const { store, verbs } = services;
  const key = zoneKey(request.place, request.author);
  await store.values.set(key, zone);
  let command = "";
  await store.transient.update<Waiting>(key, (waiting) => {
    if (waiting?.channel === request.place.channel) command = waiting.command;
    return undefined;
  });
  const found = command && findVerb(command, verbs, { ...request, bare: false });
  return found ? found.verb.run(found.rest, request, services) : reply(t("zone.set", { zone }));
}
