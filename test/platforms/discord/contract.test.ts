import { createDiscord } from "../../../src/platforms/discord/discord.ts";
import { startFakeDiscord } from "../../fakes/discord/discord.ts";
import { silentTelemetry } from "../../fakes/store.ts";
import { adapterContract, shortcuts } from "../contract.ts";
import { accountOf } from "./bot.ts";

adapterContract("Discord", async () => {
  const fake = await startFakeDiscord();
  return { fake, platform: createDiscord({ ...accountOf(fake), shortcuts, telemetry: silentTelemetry }) };
});
