import { Problem } from "../../base/problem.ts";
import { readUpTo, type Upload } from "../../material/upload.ts";
import { scopeFix } from "./failures.ts";
import { t } from "./lines.ts";
import { WireFile } from "./wire.ts";
import type { Workspace } from "./workspace.ts";

const FILE_HOST = "https://files.slack.com";
const MAX_REDIRECTS = 3;
const DOWNLOAD_MS = 60_000;

export async function toUpload(slack: Workspace, listed: WireFile): Promise<Upload> {
  // In a shared channel a file arrives as a stub.
  const file =
    listed.file_access === "check_file_info"
      ? await slack.client.files
          .info({ file: listed.id })
          .then((answer) => WireFile.parse(answer.file))
          .catch(() => listed)
      : listed;
  const name = file.name ?? file.id;
  return {
    name,
    size: file.size ?? 0,
    read: (maxBytes) =>
      download(slack, file, name, maxBytes).catch((error: unknown) => {
        throw error instanceof Problem ? error : unavailable(name);
      }),
  };
}

const unavailable = (name: string): Problem => new Problem(t("fileUnavailable", { name }));

async function download(
  slack: Workspace,
  file: WireFile,
  name: string,
  maxBytes: number,
): Promise<Uint8Array> {
  const { botToken, apiUrl } = slack.settings;
  const { scopes } = await slack.directory.self();
  // Without the scope, Slack sends its sign-in page as if it were the file.
  if (scopes && !scopes.includes("files:read")) throw new Problem(scopeFix(["files:read"]));
  // For a PDF, `url_private` leads to a viewer on another host. An external file has no other address.
  const address = file.url_private_download ?? file.url_private;
  if (!address) throw unavailable(name);

  const signal = AbortSignal.timeout(DOWNLOAD_MS);
  const origins = [FILE_HOST, new URL(apiUrl ?? FILE_HOST).origin];
  let url = new URL(address);
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    if (file.is_external || !origins.includes(url.origin)) throw new Problem(t("fileElsewhere", { name }));
    const headers = { authorization: `Bearer ${botToken}` };
    const response = await fetch(url, { headers, redirect: "manual", signal });
    if (response.ok) return readUpTo(response.body, name, maxBytes);
    await response.body?.cancel();
    const location = response.headers.get("location");
    if (!location) break;
    url = new URL(location, url);
  }
  throw unavailable(name);
}
