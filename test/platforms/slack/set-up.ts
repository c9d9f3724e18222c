import { onTestFinished, vi } from "vitest";
import { createSlack } from "../../../src/platforms/slack/slack.ts";
import { startFakeSlack, type FakeSlack } from "../../fakes/slack/slack.ts";
import { recordingInbox, shortcuts } from "../contract.ts";

export const settingsOf = ({ env }: FakeSlack) => ({
  botToken: env.SLACK_BOT_TOKEN!,
  appToken: env.SLACK_APP_TOKEN!,
  apiUrl: env.SLACK_API_URL!,
});

export function adapterFor(fake: FakeSlack, settings = {}) {
  const log = { debug: vi.fn(), info: vi.fn(), warn: vi.fn(), error: vi.fn() };
  return {
    log,
    platform: createSlack({
      ...settingsOf(fake),
      ...settings,
      shortcuts,
      telemetry: { log, measure() {}, track() {} },
    }),
  };
}

/** A fake that closes when the test ends. */
export async function fakeForTest() {
  const fake = await startFakeSlack();
  onTestFinished(() => fake.close());
  return fake;
}

/** A started adapter and a channel. `prepare` changes the workspace first. */
export async function connect(prepare?: (fake: FakeSlack) => unknown) {
  const fake = await fakeForTest();
  prepare?.(fake);
  const { platform, log } = adapterFor(fake);
  const inbox = recordingInbox();
  await platform.start(inbox);
  onTestFinished(() => platform.stop());
  const place = { platform: "slack", workspace: "T0HOME", channel: await fake.channel() };
  return { fake, platform, log, inbox, place, channel: fake.state.channels.get(place.channel)! };
}
