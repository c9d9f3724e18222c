import type { Environment } from "../../base/environment.ts";
import { Problem } from "../../base/problem.ts";
import { gitHubSettings } from "../github-settings.ts";
import { GitHub } from "../pull-request.ts";

export interface LinkSettings {
  isOn: boolean;
  /** `host` or `host:port`, whose links are read although their address is private. */
  hosts: string[];
  gitHub: GitHub;
}

export function linkSettings(env: Environment): LinkSettings {
  const hosts = env.list("PARTY_LINK_HOSTS").map((host) => host.toLowerCase());
  const wrong = hosts.find((host) => !/^(?:[\w.-]+|\[[\da-f:]+\])(?::\d+)?$/.test(host));
  if (wrong) throw new Problem(`PARTY_LINK_HOSTS holds "${wrong}": write host or host:port.`);
  const isOn = env.text("PARTY_LINKS") === undefined || env.flag("PARTY_LINKS");
  return { isOn, hosts, gitHub: new GitHub(gitHubSettings(env)) };
}
