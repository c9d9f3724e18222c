import type { WebClient } from "@slack/web-api";
import type { Telemetry } from "../../base/telemetry.ts";
import type { Shortcut } from "../../core/room/platform.ts";
import type { SlackSettings } from "./client.ts";
import type { Directory } from "./directory.ts";

/** What the adapter's parts share. */
export interface Workspace extends Pick<Telemetry, "log" | "track"> {
  settings: SlackSettings;
  shortcuts: Shortcut[];
  client: WebClient;
  directory: Directory;
}
