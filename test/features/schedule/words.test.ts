import fc from "fast-check";
import { beforeEach, describe, expect, test } from "vitest";
import { Problem } from "../../../src/base/problem.ts";
import { readMoment } from "../../../src/dates/dates.ts";
import { readRecurrence, timesAfter } from "../../../src/features/schedule/recurrence.ts";
import { iso, restoreClockAfterEach, setClock } from "./clock.ts";

const berlin = async () => "Europe/Berlin";

// A Wednesday, 13:00 in Berlin.
beforeEach(() => setClock("2027-01-06T12:00Z"));
restoreClockAfterEach();

describe("a time that repeats", () => {
  test.each([
    ["every Friday at 10:00", "2027-01-08T09:00 2027-01-15T09:00"],
    ["Fridays 4:30pm UTC", "2027-01-08T16:30 2027-01-15T16:30"],
    ["at 9am every Mon and Thu", "2027-01-07T08:00 2027-01-11T08:00"],
    ["weekly on Tuesday at 17", "2027-01-12T16:00 2027-01-19T16:00"],
    ["daily at noon in New York", "2027-01-06T17:00 2027-01-07T17:00"],
    ["every day at 02:30 (asia/kolkata)", "2027-01-06T21:00 2027-01-07T21:00"],
    ["weekdays at 9.15 Tokyo time", "2027-01-07T00:15 2027-01-08T00:15"],
    ["every other Monday at 14:00", "2027-01-11T13:00 2027-01-25T13:00"],
    ["every other week on Wednesday at 12pm", "2027-01-13T11:00 2027-01-27T11:00"],
    ["monthly on the 15th at 10:00", "2027-01-15T09:00 2027-02-15T09:00"],
    ["the last day of every month at 16:00", "2027-01-31T15:00 2027-02-28T15:00"],
    ["first Monday of the month at 9:00", "2027-02-01T08:00 2027-03-01T08:00"],
    ["monthly on the last Friday at 3 p.m.", "2027-01-29T14:00 2027-02-26T14:00"],
    ["0 9 * * 1-5 America/Sao_Paulo", "2027-01-07T12:00 2027-01-08T12:00"],
    ["`*/30 * * * SAT`", "2027-01-08T23:00 2027-01-08T23:30"],
  ])("%s", async (words, times) => {
    const when = await readRecurrence(words, berlin);
    expect((await timesAfter(when, Date.now(), 2)).map(iso).join(" ")).toBe(times);
  });

  test.each([
    ["", /When shall it meet/],
    ["every Friday", /what time of day/],
    ["every Friday at 5", /5am or 5pm/],
    ["every Friday at 3:30", /3:30am or 3:30pm/],
    ["every Friday at midnight", /start of that day or its end/],
    ["every Friday at 25:00", /no time of day/],
    ["every Friday at 10:00 and 15:00", /one time of day/],
    ["every Friday at 10:00 CST", /Which time zone is "CST"/],
    ["every Friday at 10:00 UTC+2", /Which time zone/],
    ["every Friday at 10:00 Europe/Atlantis", /Which time zone/],
    ["weekly at 10:00", /which day/],
    ["monthly at 10:00", /which day of the month/],
    ["monthly on the 31st at 10:00", /Not every month/],
    ["biweekly on Friday at 10:00", /twice as often or half/],
    ["Friday at 10:00", /cannot read/],
    ["daily except Friday at 10:00", /cannot read/],
    ["every other day at 10:00", /cannot read/],
    ["every second Friday at 10:00", /cannot read/],
    ["0 0 9 * * 5", /cannot read/],
    ["61 9 * * 5", /minute: 61/],
    ["0 9 30 2 *", /never comes/],
  ])("%j is asked about", async (words, question) => {
    await expect(readRecurrence(words, berlin)).rejects.toThrow(question);
  });
});

test("any words give times to come, or a question of one line", async () => {
  const pieces = `every other each day daily week weekly weekdays monthly month on the at in of and last first 1st
    31st Friday Mondays sun tomorrow next Jan 3/4 10:00 9am 5 0 24:00 noon * */5 1-5 L # , : UTC EST Berlin a/b`;
  const word = fc.oneof(
    { arbitrary: fc.constantFrom(...pieces.split(/\s+/)), weight: 9 },
    { arbitrary: fc.string({ unit: "grapheme" }), weight: 1 },
  );
  const start = fc.constantFrom("", "every Friday", "monthly on the", "0 9 * *", "daily at 10:00", "in 2");
  let read = 0;
  const asked = (error: unknown) => {
    expect(error).toBeInstanceOf(Problem);
    expect((error as Problem).message).toMatch(/^.{10,400}$/);
  };
  await fc.assert(
    fc.asyncProperty(start, fc.array(word, { maxLength: 5, size: "max" }), async (first, rest) => {
      const words = [first, ...rest].join(" ");
      await readMoment(words, berlin).then(({ day }) => expect(day >= "2027-01-06").toBe(true), asked);
      await readRecurrence(words, berlin).then(async (when) => {
        const [one, two] = await timesAfter(when, Date.now(), 2);
        expect(Date.now() < one && one < two).toBe(true);
        // What is said back means the same when it is typed again.
        expect(await readRecurrence(`${when.words.replace(/^by /, "")} ${when.zone}`, berlin)).toEqual(when);
        read++;
      }, asked);
    }),
    { numRuns: 400 },
  );
  expect(read).toBeGreaterThan(10);
});

test.each([
  ["Europe/Berlin", "02:30"],
  ["America/New_York", "01:30"],
  ["America/Santiago", "00:00"],
  ["Australia/Lord_Howe", "02:15"],
  ["Asia/Kathmandu", "23:45"],
])("every day of a year in %s has one %s", async (zone, time) => {
  const times = await timesAfter(await readRecurrence(`daily at ${time} ${zone}`, berlin), Date.now(), 365);
  const clock = new Intl.DateTimeFormat("en-CA", {
    timeZone: zone,
    dateStyle: "short",
    timeStyle: "short",
    hour12: false,
  });
  const local = times.map((at) => clock.format(at).replace("24:", "00:").split(", "));
  expect(new Set(local.map(([day]) => day)).size).toBe(365);
  expect(Date.parse(local[364][0]) - Date.parse(local[0][0])).toBe(364 * 86_400_000);
  // Only a time that the clocks skip is moved.
  expect(local.filter(([, shown]) => shown !== time).length).toBeLessThanOrEqual(1);
});
