import { expect, test } from "vitest";
import { toFormat2 } from "../../../src/store/format-2/index.ts";

test("a review that was stored with renames only in words learns where each file came from", () => {
  const changes = ["renamed from a, b.ts", "copied from c.ts, mode now 100755", "new file"];
  const files = changes.map((change) => ({ path: "now.ts", change, lines: [] }));
  const upgrade = toFormat2("room:slack/T/C/1")!;
  const read = { type: "result", key: "review/3-0a1b2c3d/read" };
  expect(upgrade({ ...read, value: { files, digest: "d" } })).toEqual({
    ...read,
    value: {
      files: [{ ...files[0], from: "a, b.ts" }, { ...files[1], from: "c.ts" }, files[2]],
      digest: "d",
    },
  });
  expect(upgrade(read)).toEqual(read);
});
