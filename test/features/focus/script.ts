import type { World } from "../../scenarios/world.ts";
import { cardFor } from "../create/revisions.ts";

/** Has the model cut the customers into these segments, and write a persona for each. */
export function cutAs({ model }: Pick<World, "model">, ...segments: [string, string[]][]) {
  const cut = { basis: "What they pay.", segments: segments.map(([title, rule]) => ({ title, rule })) };
  model.script(({ fields, text }) => {
    const sections = [...text.matchAll(/\[section (\S+)\]/g)].map(([, id]) => id);
    const ofNotes = { ...cut, segments: [{ title: "Everyone", rule: sections }] };
    return fields.includes("basis") && { json: text.includes("A profile of a table") ? cut : ofNotes };
  });
  model.script(({ fields, task }) => {
    const cards = task.match(/<segment /g)?.map(() => cardFor("a buyer", { talks: "ring 020 7946 0123" }));
    return fields.includes("personas") && { json: { personas: cards } };
  });
}
