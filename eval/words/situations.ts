import type { Person, Place } from "../../src/base/place.ts";
import type { Catalog } from "../../src/cast/cast.ts";
import { setupFor } from "../../src/core/commands/room-setup.ts";
import type { MessageRequest } from "../../src/core/commands/route.ts";
import type { Services } from "../../src/core/commands/verb.ts";
import type { Audience, NewEntry } from "../../src/core/log/entry.ts";
import { foldRoom } from "../../src/core/log/fold.ts";
import { roomKey } from "../../src/core/log/rooms.ts";
import { retroParty } from "../../src/features/retro/party.ts";
import { START, TITLES, VOTE } from "../../src/features/retro/state.ts";
import { createTerminal } from "../../src/platforms/terminal/terminal.ts";

/** To the host in a `channel` or in people's own `thread`; the rest are rooms. */
export type Situation = "channel" | "thread" | "room" | "people" | "ended" | "review" | "voting";

const SAM = { id: "sam", name: "Sam" };
const LEE = { id: "lee", name: "Lee" };

const heard = (author: Person, text: string, to: Audience = "room"): NewEntry => ({
  type: "heard",
  author,
  text,
  to,
});
const said = (name: string, text: string): NewEntry => ({
  type: "said",
  speaker: { code: name, name, icon: "" },
  text,
});

const DATABASE = [
  heard(SAM, "Which database for the orders service?", "everyone"),
  said("Winston", "Postgres. You know how to run it, and orders are relational."),
  said("John", "What does the customer get from a migration? I would wait."),
];

const LOGS: Partial<Record<Situation, NewEntry[]>> = {
  room: DATABASE,
  people: [...DATABASE, heard(SAM, "@Lee lunch first?", "person"), heard(LEE, "sure, one o'clock?")],
  ended: [...DATABASE, { type: "ended" }],
  review: [
    heard(SAM, "https://github.com/acme/shop/pull/412", "everyone"),
    said("Vex", "The order id goes into the query unescaped. Bind it."),
  ],
  voting: [
    { type: "changed", setup: { quiet: true } },
    heard(SAM, "Deploys took an hour"),
    heard(LEE, "Nobody knew who was on call"),
    TITLES.entry(["Slow deploys", "On-call confusion"]),
    START.voting.entry({ groups: [{ notes: ["3.0"] }, { notes: ["4.0"] }] }),
    VOTE.entry(LEE, 2),
  ],
};

const partyFor = (situation: Situation, catalog: Catalog): Catalog["defaultParty"] =>
  situation === "voting"
    ? retroParty(catalog)
    : ((situation === "review" ? catalog.findParty("code-review-crew") : undefined) ?? catalog.defaultParty);

/** Sam's message, as the inbox would hand it on. */
export async function requestIn(
  situation: Situation,
  typed: string,
  services: Services,
): Promise<MessageRequest> {
  const terminal = createTerminal("words");
  const place: Place = { ...terminal.channel, thread: situation === "channel" ? undefined : "thread" };
  const text = situation === "channel" ? `@Party ${typed}` : typed;
  const request: MessageRequest = {
    id: "event",
    place,
    platform: { ...terminal, inShell: false, unattended: false },
    author: SAM,
    uploads: [],
    message: { id: "message", place, author: SAM, at: Date.now(), text, mentions: [], uploads: [] },
    catalog: await services.library.catalog(),
    channel: {},
  };
  const log = LOGS[situation];
  if (!log) return request;
  const invitation = { personas: [], flags: {}, topic: "" };
  const setup = setupFor(partyFor(situation, request.catalog), invitation, { words: "" }, request, services);
  const entries: NewEntry[] = [{ type: "opened", place, by: SAM, origin: "command", setup }, ...log];
  const logged = entries.map((entry, index) => ({ ...entry, seq: index + 1, at: Date.now() }));
  return { ...request, room: foldRoom(roomKey(place), logged) };
}
