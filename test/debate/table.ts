import { Library } from "../../src/cast/library.ts";
import type { Format } from "../../src/core/format/format.ts";
import type { Heard, NewEntry, Setup } from "../../src/core/log/entry.ts";
import { foldEntry } from "../../src/core/log/fold.ts";
import type { Room } from "../../src/core/log/room.ts";
import { createStepContext } from "../../src/core/steps/step-context.ts";
import { type Call, ModelError, type Models } from "../../src/models/call.ts";

export const catalog = await (await Library.open({ paths: [] })).catalog({});
export const sam = { id: "U1", name: "Sam" };

export interface Asked {
  /** The persona, or "" for the host. */
  name: string;
  task: string;
  text: string;
  role: string;
}

/** Runs a format over a log in memory. An answer from `script` that fails its schema is a failed step. */
export function tableFor(
  format: Format,
  party: string,
  script: (asked: Asked) => unknown,
  more: Partial<Setup> = {},
) {
  const asked: Asked[] = [];
  const log: NewEntry[] = [];
  let room: Room;
  const append = (...entries: NewEntry[]) => {
    for (const entry of entries) {
      // Through JSON, as the store would have it.
      const logged = JSON.parse(JSON.stringify({ ...entry, seq: log.push(entry), at: 0 }));
      room = foldEntry("room:test", room, logged)!;
    }
  };
  const ask = ({ prompt: { task, shared }, role }: Call) => {
    const text = [...shared.map((block) => (block.kind === "text" ? block.text : "")), task].join("\n");
    asked.push({ name: /^Speak as (.+?)\./.exec(task)?.[1] ?? "", task, text, role });
    return asked.at(-1)!;
  };
  const models = {
    offline: false,
    promptLimit: () => Infinity,
    modelFor: (_role, model) => model ?? "one-model",
    write: async (call) => `${ask(call).name.split(",")[0]}: Just talk.`,
    async answer(schema, call) {
      const { data, error } = schema.safeParse(script(ask(call)));
      if (error) throw new ModelError("malformed", "The answer was malformed.");
      return data;
    },
  } as Models;

  const { members, ...named } = catalog.findParty(party)!;
  const setup = { party: named, cast: members, mode: "subagent", format: "any", memory: false } as const;
  append({
    type: "opened",
    place: { platform: "test", workspace: "W", channel: "C", thread: "T" },
    by: sam,
    origin: "command",
    setup: { ...setup, briefing: [], onComplete: [], options: {}, ...more },
  });

  /** Logs the entries, then runs steps until the format has none left. */
  async function after(...entries: NewEntry[]) {
    append(...entries);
    const toDo = () => format.next(room).filter(({ key }) => !room.results.has(key));
    for (let steps = toDo(); steps.length > 0; steps = toDo()) {
      for (const { key, run } of steps.map((step) => ({ key: step.key, run: step.run.bind(step) }))) {
        const signal = new AbortController().signal;
        const parts = {
          models,
          signal,
          room: async () => room,
          brief: async () => "",
          repository: async () => undefined,
          draft() {},
        };
        try {
          const {
            value,
            sources,
            entries = [],
          } = await run(createStepContext({ ...parts, append: async (more) => append(...more) }, room));
          append(...entries, { type: "result", key, value, sources });
        } catch (error) {
          if (!(error instanceof ModelError)) throw error;
          append({ type: "result", key, failure: error.message });
        }
      }
    }
  }

  return {
    asked,
    models,
    append,
    after,
    hear: (text: string, rest: Partial<Heard> = {}) =>
      after({ type: "heard", author: sam, text, to: "room", ...rest }),
    notices: () => log.filter((entry) => entry.type === "notice"),
    turns: () => log.filter((entry) => entry.type === "said"),
    formatReport: () => format.formatReport!(room)!,
    standing: () => format.runStatus!(room),
  };
}
