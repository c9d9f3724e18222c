import { expect, test } from "vitest";
import { PHRASES } from "../../src/features/meeting/lines.ts";
import { toFormat2 } from "../../src/store/format-2/index.ts";

const sam = { id: "U1", name: "Sam" };

function upgraded(format: string, ...entries: object[]) {
  const log = [{ type: "opened", setup: { format } }, ...entries].map(toFormat2("room:a/b/c/d")!);
  return JSON.parse(JSON.stringify(log.slice(1)));
}
const signal = (name: string, value: string, at = 5) => ({ type: "signal", name, value, by: sam, at });

test("a meeting's signals are unpacked, and a position names the reason that was logged with it", () => {
  const [reason, ...signals] = upgraded(
    "meeting",
    { type: "heard", author: sam, text: "It is cheaper", to: "nobody", at: 5 },
    signal("position", "1 B"),
    signal("position", "2 A", 6),
    signal("accept", "1 A"),
    signal("reopen", "2 "),
    signal("answer", "3"),
    signal("end", "full"),
  );
  expect(reason.commandId).toBeTypeOf("string");
  expect(signals.map(({ value }) => value)).toEqual([
    { item: 1, option: "B", reason: reason.commandId },
    { item: 2, option: "A" },
    { item: 1, option: "A" },
    { item: 2 },
    { question: 3 },
    "full",
  ]);
});

test("an aside cannot pass for a reason that waits for its position", () => {
  const said = (text: string, at: number) => ({
    type: "heard",
    author: sam,
    text,
    to: "nobody",
    messageId: `m${at}`,
    at,
  });
  const [aside, , position] = upgraded(
    "meeting",
    said("Back in a minute", 4),
    said("It is cheaper", 5),
    signal("position", "1 B"),
  );
  expect(aside).toEqual(said("Back in a minute", 4));
  expect(position.value).toEqual({ item: 1, option: "B", reason: "m5" });
});

test("a round that has closed is not posted again", () => {
  const [{ value }] = upgraded("meeting", {
    type: "result",
    key: "meeting/item-1/close-2",
    value: "stalled",
  });
  expect(value).toEqual({ state: "stalled", isPosted: true });
});

test("a meeting's translated phrases still take their values", () => {
  const words = { acceptedBy: "{option} nahm {name} an" };
  const [{ value }] = upgraded("meeting", { type: "result", key: "meeting/start", value: { words } });
  expect(PHRASES.inWordsOf(undefined, value.words)("acceptedBy", { name: "Sam", option: "A" })).toBe(
    "A nahm Sam an",
  );
});

test("a table's profile keeps how an ambiguous number was read", () => {
  const profile = { assumed: ["Spend: net: 1,200 is read as 1200"] };
  const [{ attachments }] = upgraded("focus", {
    type: "heard",
    attachments: [{ profile }, { name: "a.png" }],
  });
  expect(attachments).toEqual([
    { profile: { assumed: [{ column: "Spend: net", written: "1,200", read: "1200" }] } },
    { name: "a.png" },
  ]);
});
