import { expect, test, vi } from "vitest";
import { readMoment } from "../../src/dates/dates.ts";

const loaded = vi.hoisted(() => ({ everyLanguage: false }));
vi.mock("chrono-node", (original) => {
  loaded.everyLanguage = true;
  return original();
});

const dayOf = async (words: string) =>
  (await readMoment(words, async () => "UTC", Date.parse("2027-01-06T12:00Z"))).day;

test("the parsers for other languages are loaded only for a date that is not English", async () => {
  expect(await dayOf("Friday")).toBe("2027-01-08");
  expect(loaded.everyLanguage).toBe(false);
  expect(await dayOf("viernes")).toBe("2027-01-08");
  expect(loaded.everyLanguage).toBe(true);
});
