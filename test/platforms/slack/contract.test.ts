import { startFakeSlack } from "../../fakes/slack/slack.ts";
import { adapterContract } from "../contract.ts";
import { adapterFor } from "./set-up.ts";

adapterContract("Slack", async () => {
  const fake = await startFakeSlack();
  return { fake, platform: adapterFor(fake).platform };
});
