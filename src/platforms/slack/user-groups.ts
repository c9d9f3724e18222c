import type { WebClient } from "@slack/web-api";
import { foldName } from "../../base/names.ts";
import type { Face } from "../../cast/cast.ts";
import { codeOf } from "./failures.ts";

/** Marks a persona's empty group apart from groups of people. Slack stores it, so it must never change. */
export const PERSONA_GROUP = "An AI persona in Partyline. This group notifies nobody.";

/** A name that a real person, channel or group has stays theirs. */
const NAME_TAKEN = new Set([
  "name_already_exists",
  "handle_already_exists",
  "forbidden_handle",
  "bad_handle",
]);

export async function createGroups(client: WebClient, faces: Face[]): Promise<void> {
  const { usergroups = [] } = await client.usergroups.list({ include_disabled: true });
  const handles = new Set(usergroups.map((group) => group.handle));
  for (const { name } of faces) {
    const handle = foldName(name);
    if (handles.has(handle)) continue;
    await client.usergroups.create({ name, handle, description: PERSONA_GROUP }).catch((error: unknown) => {
      if (!NAME_TAKEN.has(codeOf(error) ?? "")) throw error;
    });
  }
}
