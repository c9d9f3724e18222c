import type { WebClient } from "@slack/web-api";
import type { Telemetry } from "../../base/telemetry.ts";
import type { SlackSettings } from "./client.ts";
import type { Directory } from "./directory.ts";

/** What the adapter's parts share. */
export interface Workspace {
  settings: SlackSettings;
  client: WebClient;
  directory: Directory;
  log: Telemetry["log"];
}
