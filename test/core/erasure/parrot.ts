import type { FakeModel } from "../../fakes/model/model.ts";

/** A planted word: rare, and of letters alone, so that nothing about its shape gives it away. */
const PLANTED = /\bzq[a-z]+/g;

const messagesIn = (prompt: string) =>
  [...prompt.matchAll(/<message id="(\d+)" from="([^"]*)" role="(\w+)">\n([^]*?)\n<\/message>/g)].map(
    ([, id, from, role, text]) => ({ id: Number(id), from, role, text }),
  );

const plantedIn = (prompt: string) => [...new Set(prompt.match(PLANTED))].join(" and ");

/**
 * A model that repeats every planted word that it sees, in turns, notes and records, so that any leak spreads.
 * "We decide …" is a decision and "I will …" an action item, until someone says "Cancel all that".
 * "Go with …, and I own …" is read as both at once, and the record then finds the decision again.
 */
export function scriptParrot(model: FakeModel) {
  model.read(({ task }) => {
    const [, choice, work] = /go with (.+?), and I own (.+)\n<\/message>\s*$/.exec(task) ?? [];
    return (
      Boolean(choice) && { json: { to: "nobody", commands: [`decide take ${choice}`, `action do ${work}`] } }
    );
  });
  model.script(({ speakers, fields, text }) => {
    const heard = plantedIn(text);
    if (speakers.length > 0 && fields.length === 0)
      return speakers.map((name) => `${speakers.length > 1 ? `${name}: ` : ""}Noted ${heard}.`).join("\n\n");
    const messages = messagesIn(text);
    const people = messages.filter(({ role }) => role === "person");
    if (fields.join() === "entries") {
      const noteOf = ({ id, text }) => ({
        type: "outcome",
        text: `Heard ${plantedIn(text)} here`,
        by: "",
        sources: [id],
      });
      return { json: { entries: messages.filter(({ text }) => plantedIn(text)).map(noteOf) } };
    }
    if (!fields.includes("takeaways")) return false;
    const standing = people.slice(people.findLastIndex(({ text }) => text.includes("Cancel all that")) + 1);
    const made = (opening: RegExp, word: string) =>
      standing.flatMap(({ id, from, text }) => {
        const [quote, what] = opening.exec(text) ?? [];
        return quote ? { text: `${word}: ${what}`, quote, sources: [id], owner: from, due: "" } : [];
      });
    return {
      json: {
        title: `On ${heard}`,
        takeaways: [{ text: `They spoke of ${heard}`, sources: [] }],
        decisions: made(/(?:We decide|go with) ([^.,]+)/, "Decided"),
        actions: made(/I will ([^.]+)/, "To do"),
        disagreements: [],
        voices: [],
      },
    };
  });
}
