import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { ChatMessage } from "../../wire.ts";
import { apiUrl, report, request } from "../data/server.ts";
import { t } from "../lines.ts";
import { openDialog } from "../parts/dialog.tsx";
import { Icon } from "../parts/icon.tsx";
import { Markdown } from "../parts/markdown.tsx";

const sizeOf = (bytes: number): string =>
  bytes < 2 ** 20
    ? t("kilobytes", { size: Math.ceil(bytes / 1024) })
    : t("megabytes", { size: (bytes / 2 ** 20).toFixed(1) });

function MarkdownFile({ path }: { path: string }): VNode {
  const [text, setText] = useState("");
  useEffect(() => {
    request("GET", path)
      .then((response) => response.text())
      .then(setText, report);
  }, [path]);
  return (
    <div class="dialog-body document" tabIndex={0}>
      <Markdown text={text} />
    </div>
  );
}

function viewerOf(name: string, path: string): VNode | undefined {
  if (name.endsWith(".md")) return <MarkdownFile path={path} />;
  if (!name.endsWith(".html")) return undefined;
  return (
    <iframe
      title={name}
      src={apiUrl(`${path}?framed=1`)}
      sandbox="allow-popups allow-popups-to-escape-sandbox"
    />
  );
}

type FileProps = ChatMessage["files"][number] & { path?: string; text?: string };

/** A file at `path` on the server, or one whose `text` the page already has. */
export function FileCard({ name, size, path, text = "", discarded }: FileProps): VNode {
  const viewer = path && !discarded && viewerOf(name, path);
  const href = path ? apiUrl(path) : `data:application/octet-stream,${encodeURIComponent(text)}`;
  return (
    <div class="file">
      <Icon name="file" />
      <span class="file-name">
        <bdi>{name}</bdi>
        <small class="quiet">{discarded ? t("notKept") : sizeOf(size)}</small>
      </span>
      {viewer && (
        <button
          type="button"
          class="button"
          aria-label={t("viewFile", { name })}
          onClick={() => openDialog(name, "wide", viewer)}
        >
          {t("view")}
        </button>
      )}
      {!discarded && (
        <a
          class="icon-button"
          href={href}
          download={name}
          aria-label={t("downloadFile", { name })}
          title={t("download")}
        >
          <Icon name="download" />
        </a>
      )}
    </div>
  );
}
