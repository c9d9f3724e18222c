import { expect, test } from "vitest";
import type { Room } from "../../../src/core/log/room.ts";
import { openedWith } from "../../../src/features/agent/turn.ts";
import { toFormat2 } from "../../../src/store/format-2/index.ts";

test.for(["opened", "changed"])("a room that the last release %s with a skill still starts it", (type) => {
  const setup = { format: "agent", options: { skill: "prd" } };
  const upgraded = toFormat2("room:web/local/general/1")?.({ type, setup }) as Pick<Room, "setup">;
  expect(openedWith(upgraded)).toEqual({ skill: "prd" });
});
