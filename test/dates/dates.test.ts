import { beforeEach, describe, expect, test } from "vitest";
import { readMoment } from "../../src/dates/dates.ts";
import { iso, restoreClockAfterEach, setClock } from "../features/schedule/clock.ts";

const berlin = async () => "Europe/Berlin";

// A Wednesday, 13:00 in Berlin.
beforeEach(() => setClock("2027-01-06T12:00Z"));
restoreClockAfterEach();

describe("one time", () => {
  test.each([
    ["Friday", "2027-01-08", undefined],
    ["tomorrow", "2027-01-07", undefined],
    ["15 Jan", "2027-01-15", undefined],
    ["by 2027-02-03", "2027-02-03", undefined],
    ["25/1", "2027-01-25", undefined],
    ["Friday 17:00", "2027-01-08", "2027-01-08T16:00"],
    ["5pm", "2027-01-06", "2027-01-06T16:00"],
    ["tomorrow at 9am America/Los_Angeles", "2027-01-07", "2027-01-07T17:00"],
    ["July 1 at noon", "2027-07-01", "2027-07-01T10:00"],
    ["28 March 02:30", "2027-03-28", "2027-03-28T01:30"],
    ["31 October 02:30", "2027-10-31", "2027-10-31T00:30"],
    ["明天", "2027-01-07", undefined],
    ["周五前", "2027-01-08", undefined],
    ["周五上午10点", "2027-01-08", "2027-01-08T09:00"],
    ["mañana", "2027-01-07", undefined],
    ["el viernes", "2027-01-08", undefined],
    ["15 de enero", "2027-01-15", undefined],
    ["in 20 minutes", "2027-01-06", "2027-01-06T12:20"],
    ["in two weeks", "2027-01-20", "2027-01-20T12:00"],
  ])("%s", async (words, day, at) => {
    const moment = await readMoment(words, berlin);
    expect([moment.day, moment.at && iso(moment.at)]).toEqual([day, at]);
  });

  test.each([
    ["next Friday", /Fri 8 Jan 2027 or Fri 15 Jan 2027/],
    ["Wednesday", /Wed 6 Jan 2027 or Wed 13 Jan 2027/],
    ["3/4", /Which is the month/],
    ["next week", /When exactly/],
    ["tomorrow morning", /When exactly/],
    ["Friday at 5", /5am or 5pm/],
    ["9am", /has passed/],
    ["2026-12-24", /has passed/],
    ["2031-01-01", /two years/],
    ["2027-02-30", /cannot read/],
    ["March", /cannot read/],
    ["周五3点", /cannot read/],
    ["Easter", /cannot read/],
    ["Friday or so", /cannot read/],
  ])("%s is asked about", async (words, question) => {
    await expect(readMoment(words, berlin)).rejects.toThrow(question);
  });

  test("the day is the one in the person's zone", async () => {
    setClock("2027-01-06T23:30Z");
    expect((await readMoment("tomorrow", berlin)).day).toBe("2027-01-08");
    expect((await readMoment("tomorrow", async () => "America/Denver")).day).toBe("2027-01-07");
  });
});
