import { expect, test } from "vitest";
import type { Room } from "../../../src/core/log/room.ts";
import { editingIn } from "../../../src/features/create/draft.ts";
import { toFormat2 } from "../../../src/store/format-2/index.ts";

test.for([
  ["opened", "channel,workspace,me", false],
  ["opened", "me", true],
  ["changed", "channel,me", false],
  ["changed", "me", true],
])(
  "a draft that the last release %s, to be saved for %s, keeps its party and limits",
  ([type, scopes, onlyForOpener]) => {
    const setup = { format: "create", options: { edit: "jury", scopes, verbs: "help,list" } };
    const upgraded = toFormat2("room:web/local/general/1")?.({ type, setup }) as Pick<Room, "setup">;
    expect(editingIn(upgraded)).toEqual({ edit: "jury", onlyForOpener });
  },
);
