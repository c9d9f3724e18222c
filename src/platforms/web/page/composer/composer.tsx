import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { CastCard, SentFile, Conversation } from "../../wire.ts";
import { hrefOf } from "../data/route.ts";
import { encodeFile } from "../data/send.ts";
import { report } from "../data/server.ts";
import { t } from "../lines.ts";
import { Icon, IconButton } from "../parts/icon.tsx";
import { focusTextBox, TextBox } from "./text-box.tsx";
import { useFiles } from "./use-files.ts";

interface ComposerProps {
  where: Conversation;
  placeholder: string;
  personas: CastCard[];
  onSend: (text: string, files: SentFile[]) => Promise<void>;
  /** Controls for the bar under the text. */
  children?: ComponentChildren;
}

/** What is typed but not sent, by conversation, so that looking elsewhere loses nothing. */
const unsent = new Map<string, string>();

export function Composer({ where, placeholder, personas, onSend, children }: ComposerProps): VNode {
  const key = hrefOf(where);
  const [text, showText] = useState(unsent.get(key) ?? "");
  const { files, dragging, add, set: setFiles } = useFiles();
  const picker = useRef<HTMLInputElement>(null);
  const empty = !text.trim() && files.length === 0;

  useEffect(() => {
    // On a phone the focus would raise the keyboard over what the person came to read.
    if (!matchMedia("(pointer: coarse)").matches) focusTextBox();
  }, []);

  function setText(typed: string): void {
    unsent.set(key, typed);
    showText(typed);
  }

  async function submit(): Promise<void> {
    if (empty) return;
    setText("");
    setFiles([]);
    try {
      await onSend(text, await Promise.all(files.map(encodeFile)));
    } catch (error) {
      setText([text, unsent.get(key)].filter(Boolean).join("\n"));
      setFiles(files);
      report(error);
    }
  }

  return (
    <div class="composer">
      {dragging && <div class="drop-zone">{t("dropFiles")}</div>}
      {files.length > 0 && (
        <ul class="attached" aria-label={t("attachedFiles")}>
          {files.map((file) => (
            <li class="chip">
              <Icon name="file" />
              <bdi>{file.name}</bdi>
              <IconButton
                icon="close"
                label={t("removeFile", { name: file.name })}
                onClick={() => setFiles(files.filter((other) => other !== file))}
              />
            </li>
          ))}
        </ul>
      )}
      <TextBox
        {...{ where, text, placeholder, personas }}
        onChange={setText}
        onSubmit={() => void submit()}
      />
      <div class="composer-bar">
        <IconButton icon="attach" label={t("attachFiles")} onClick={() => picker.current?.click()} />
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ currentTarget }) => {
            add(currentTarget.files ?? []);
            currentTarget.value = "";
          }}
        />
        {children}
        <IconButton
          class={empty ? "send" : "send ready"}
          icon="send"
          label={t("send")}
          onClick={() => void submit()}
        />
      </div>
    </div>
  );
}
