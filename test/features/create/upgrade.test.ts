import { expect, test } from "vitest";
import { toFormat2 } from "../../../src/store/format-2/index.ts";

test.for([
  ["channel,workspace,me", { edit: "jury" }],
  ["channel,me", { edit: "jury" }],
  ["me", { edit: "jury", scope: "me" }],
])("a draft that the last release could save for %s keeps its limits", ([scopes, options]) => {
  const setup = { format: "create", options: { edit: "jury", scopes, verbs: "help,list" } };
  const upgrade = toFormat2("room:web/local/general/1");
  for (const type of ["opened", "changed"])
    expect(upgrade?.({ type, setup })).toEqual({ type, setup: { ...setup, options } });
});
