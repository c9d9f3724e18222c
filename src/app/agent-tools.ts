import { storeSettings } from "../base/common-settings.ts";
import type { Variables } from "../base/environment.ts";
import { createAgentPlatform } from "../platforms/mcp/platform.ts";
import type { Tools } from "../platforms/mcp/server.ts";
import { openTools } from "../platforms/mcp/tools.ts";
import { openEnvironment } from "./env-approval.ts";
import { createShellServices } from "./run-room.ts";
import { checkNames } from "./settings.ts";

/** The tools of `partyline mcp`, on the settings, store and channel that `ask` has in this folder. */
export async function openAgentTools(
  variables: Variables,
  { folder, typed }: { folder: string; typed: string },
  onProblem: (line: string) => void,
): Promise<Tools> {
  const environment = await openEnvironment(variables, folder, { inCheckout: true });
  checkNames(environment, onProblem);
  const platform = createAgentPlatform(folder);
  const services = await createShellServices(environment, platform, { onProblem });
  return openTools(services, platform, { folder: typed, dataDir: storeSettings(environment).dataDir });
}
