import type { Environment } from "../base/environment.ts";
import { Problem } from "../base/problem.ts";
import type { GitHubSettings } from "./pull-request.ts";

export function repositoriesIn(env: Environment, setting: string): string[] {
  const repositories = env.list(setting);
  const wrong = repositories.find((name) => !/^[\w-]+\/([\w.-]+|\*)$/.test(name));
  if (wrong) throw new Problem(`${setting} holds "${wrong}": write owner/name or owner/*.`);
  return repositories;
}

export function gitHubSettings(env: Environment): GitHubSettings {
  const repositories = repositoriesIn(env, "PARTY_GITHUB_REPOS");
  // Many shells export a GITHUB_TOKEN for other tools. With no repository listed, it is never sent.
  const secrets = repositories.length > 0 ? ["GITHUB_TOKEN"] : [];
  return {
    apiUrl: env.url("GITHUB_API_URL", ...secrets),
    token: env.text("GITHUB_TOKEN"),
    repositories,
    sharedChannels: env.list("PARTY_SHARED_CHANNELS"),
  };
}
