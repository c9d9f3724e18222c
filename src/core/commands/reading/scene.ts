import { isSoleThread } from "../../../base/place.ts";
import { countOf, shorten, stacked } from "../../../base/wording.ts";
import type { Persona } from "../../../cast/cast.ts";
import type { Room } from "../../log/room.ts";
import { formatOf } from "../../room/plan.ts";
import { material } from "../../steps/material.ts";
import type { AnyVerb, Needs, VerbRequest } from "../verb.ts";
import { prompt } from "./prompts.ts";

// What the host is told of the place where something was said.

const MOST_NAMES = 60;
const MOST_STATE_LINES = 20;

/** A guest answers once and stays out, so its room does not make the thread ours. */
export const ourRoom = ({ room }: Pick<VerbRequest, "room">): Room | undefined =>
  room?.opened.origin === "guest" ? undefined : room;

const titled = ({ name, title }: Persona): string => (title ? `${name} (${shorten(title, 40)})` : name);

export const usageOf = ({ names: [name], takes }: AnyVerb): string =>
  [name, takes?.()].filter(Boolean).join(" ");

/** What a command can name. It seldom changes, so it is cached with the rules. */
export function choicesOf(verbs: AnyVerb[], request: VerbRequest): string {
  const { parties, personas } = request.catalog;
  return prompt("choices", {
    verbs: verbs
      .flatMap((verb) => {
        const choices = verb.choices?.(request).slice(0, MOST_NAMES).join(", ");
        return verb.about ? `${usageOf(verb)}: ${verb.about()}${choices ? ` (${choices})` : ""}` : [];
      })
      .join("\n"),
    parties: parties
      .slice(0, MOST_NAMES)
      .map(({ id, name }) => `${id} (${shorten(name, 40)})`)
      .join(", "),
    personas: personas.slice(0, MOST_NAMES).map(titled).join(", "),
  });
}

export function stateOf(request: VerbRequest, services: Needs<"formats">): string {
  const { place, uploads } = request;
  const room = ourRoom(request);
  const files = uploads.length > 0 && prompt("files", { count: countOf(uploads.length, "file") });
  if (!room || (room.status === "ended" && isSoleThread(place)))
    return stacked(prompt(place.thread && !isSoleThread(place) ? "in-thread" : "in-channel"), files);
  const { setup, people, status } = room;
  const facts = {
    format: setup.format,
    cast: setup.cast.map(({ name }) => name).join(", ") || "no personas yet",
    people:
      people
        .map(({ name }) => shorten(name, 40))
        .slice(-MOST_NAMES)
        .join(", ") || "none",
  };
  const own = formatOf(services, room).describe?.(room) ?? [];
  const lines = stacked(
    prompt(status === "ended" ? "ended" : "in-room", facts),
    setup.quiet && prompt("quiet"),
    ...own.slice(0, MOST_STATE_LINES).map((line) => shorten(line, 400)),
  );
  return stacked(material("room", lines), files);
}
