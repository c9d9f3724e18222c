import { expect, test } from "vitest";
import { Screen } from "../../src/platforms/terminal/screen.ts";
import { createTerminal } from "../../src/platforms/terminal/terminal.ts";

test("an update replaces the terminal's post, and is printed only if its words are new", async () => {
  let printed = "";
  const terminal = createTerminal("/project", new Screen({ write: (text) => (printed += text) }));
  const buttons = [{ label: "Stop", command: "stop" }];
  const { id } = await terminal.post(terminal.channel, { key: "status", text: "Working", buttons });
  await terminal.update(terminal.channel, id, { text: "Working" });
  await terminal.update(terminal.channel, id, { text: "Done" });
  expect(terminal.posts).toEqual([{ key: "status", text: "Done" }]);
  expect(printed).toBe("Working\n\nDone\n\n");
});
