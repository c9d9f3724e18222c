import { Problem } from "../../base/problem.ts";
import type { Visit } from "../live-check.ts";
import { markupOf } from "./content.ts";
import { codeOf, rethrow } from "./failures.ts";
import { findOwnPost } from "./history.ts";
import { readText } from "./read-text.ts";
import { platformOf, type SlackOptions, workspaceOf } from "./slack.ts";
import { toUpload } from "./uploads.ts";
import { isTs } from "./wire.ts";

function unlessGone(error: unknown): void {
  if (!["message_not_found", "file_not_found", "file_deleted"].includes(codeOf(error) ?? "")) rethrow(error);
}

/** It does not join the channel, since that would change what a running bot hears. */
export async function visitSlack(options: SlackOptions, channel: string): Promise<Visit> {
  const slack = workspaceOf(options);
  const { client, directory } = slack;
  const place = await directory.place(channel).catch(rethrow);
  const access = (await directory.channel(channel))?.access;
  if (access && access !== "member")
    throw new Problem("The bot is not in that channel: check the id, and type `/invite @Party` there.");

  async function deleteFile(file: string): Promise<void> {
    await client.files.delete({ file }).catch(unlessGone);
  }

  return {
    platform: platformOf(slack),
    channel: place,
    async readBack(at, id) {
      const wire = isTs(id) ? await findOwnPost(slack, at, id).catch(rethrow) : undefined;
      if (!wire) throw new Problem("Slack does not show the post in its thread. Please report this.");
      const { text } = await readText(markupOf(wire), directory);
      return { text, uploads: await Promise.all((wire.files ?? []).map((file) => toUpload(slack, file))) };
    },
    async remove(at, id, { documents }) {
      if (!isTs(id)) return deleteFile(id);
      // A file outlives the message that shared it.
      const wire = documents && (await findOwnPost(slack, at, id).catch(rethrow));
      await client.chat.delete({ channel, ts: id }).catch(unlessGone);
      for (const file of wire?.files ?? []) await deleteFile(file.id);
    },
    close: async () => {},
  };
}
