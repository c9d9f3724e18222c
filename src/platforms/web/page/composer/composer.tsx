import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type CastCard, COMMAND_PREFIX, type Conversation, type Sending } from "../../wire.ts";
import { encodeFile, send } from "../data/send.ts";
import { lastProblem, report } from "../data/server.ts";
import { BLANK, changeUnsent, type Unsent, useUnsent } from "../data/unsent.ts";
import { t } from "../lines.ts";
import { Icon, IconButton } from "../parts/icon.tsx";
import { focusTextBox, TextBox } from "./text-box.tsx";
import { attach, useDroppedFiles } from "./use-files.ts";

interface ComposerProps {
  where: Conversation;
  placeholder: string;
  personas: CastCard[];
  /** What is sent beside the words and the files. */
  sentWith: Pick<Sending, "replyTo" | "topicBox">;
  /** Controls for the bar under the text. */
  children?: ComponentChildren;
}

/** `/pary` or `/help`, but not `/etc/hosts`. */
const ANY_COMMAND = /^[/／]\p{L}+(?=\s|$)/u;

export function Composer({ where, placeholder, personas, sentWith, children }: ComposerProps): VNode {
  const unsent = useUnsent(where);
  const { text, files, lostFiles } = unsent;
  const dragging = useDroppedFiles(where);
  const picker = useRef<HTMLInputElement>(null);
  const empty = !text.trim() && files.length === 0;
  const change = (part: Partial<Unsent>): void => changeUnsent(where, () => part);

  useEffect(() => {
    // On a phone the focus would raise the keyboard over what the person came to read.
    if (!matchMedia("(pointer: coarse)").matches) focusTextBox();
  }, []);

  async function submit(): Promise<void> {
    if (empty) return;
    const isCommand = COMMAND_PREFIX.test(text);
    const [typed] = ANY_COMMAND.exec(text) ?? [];
    if (typed && !isCommand) return lastProblem.set(t("notCommand", { typed }));
    // The box is free for the next words while these are on their way.
    change({ ...BLANK, party: unsent.party });
    try {
      const sent = await send(where, { ...sentWith, text, files: await Promise.all(files.map(encodeFile)) });
      if (sent.opened) change({ party: undefined });
      if (!sent.refused) return;
    } catch (error) {
      report(error);
    }
    changeUnsent(where, (since) => ({
      text: [text, since.text].filter(Boolean).join("\n"),
      files: [...files, ...since.files],
      replyTo: since.replyTo ?? unsent.replyTo,
    }));
  }

  return (
    <div class="composer">
      {dragging && <div class="drop-zone">{t("dropFiles")}</div>}
      {lostFiles.length > 0 && (
        <p class="composer-note" role="status">
          {t("lostFiles", { names: lostFiles, count: lostFiles.length })}
          <IconButton icon="close" label={t("dismiss")} onClick={() => change({ lostFiles: [] })} />
        </p>
      )}
      {files.length > 0 && (
        <ul class="attached" aria-label={t("attachedFiles")}>
          {files.map((file) => (
            <li class="chip">
              <Icon name="file" />
              <bdi>{file.name}</bdi>
              <IconButton
                icon="close"
                label={t("removeFile", { name: file.name })}
                onClick={() => change({ files: files.filter((other) => other !== file) })}
              />
            </li>
          ))}
        </ul>
      )}
      <TextBox
        {...{ where, text, placeholder, personas }}
        onChange={(typed) => change({ text: typed })}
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
            attach(where, currentTarget.files ?? []);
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
