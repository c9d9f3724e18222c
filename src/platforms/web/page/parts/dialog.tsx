import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../../base/problem.ts";
import { Cell, useCell } from "../data/cell.ts";
import { route } from "../data/route.ts";
import { t } from "../lines.ts";
import { IconButton } from "./icon.tsx";

interface Shown {
  title: string;
  shape: "form" | "wide" | "sheet" | "drawer";
  content: ComponentChildren;
}

const shown = new Cell<Shown | undefined>(undefined);

export const openDialog = (title: string, shape: Shown["shape"], content: ComponentChildren): void =>
  shown.set({ title, shape, content });
export const closeDialog = (): void => shown.set(undefined);

route.watch(closeDialog);

/** The page's one dialog. The browser keeps the focus inside it, and gives it back afterwards. */
export function Dialog(): VNode {
  const dialog = useCell(shown);
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    element.current?.close();
    if (dialog) element.current?.showModal();
  }, [dialog]);
  return (
    <dialog
      ref={element}
      class={dialog?.shape}
      aria-label={dialog?.title}
      onClose={({ currentTarget }) => currentTarget.open || closeDialog()}
      onMouseDown={({ target, currentTarget }) => target === currentTarget && closeDialog()}
    >
      {dialog && (
        <div key={dialog.title} class="dialog-box">
          <header>
            <h2>{dialog.title}</h2>
            <IconButton icon="close" label={t("close")} onClick={closeDialog} />
          </header>
          {dialog.content}
        </div>
      )}
    </dialog>
  );
}

interface Question {
  /** Above the text box; or with no `field`, all that the form says. */
  label: string;
  /** Shown under it. */
  details?: ComponentChildren;
  field?: "line" | "text";
  initial?: string;
  /** The most characters that it sends. More can be pasted, and then cut down. */
  most?: number;
  action: string;
  submit: (text: string) => Promise<unknown>;
}

/** Asks for one text, or for a yes. It stays open, with the text and the reason, if `submit` fails. */
export const askPerson = (title: string, question: Question): void =>
  openDialog(title, "form", <Form {...question} />);

function Form({ label, details, field, initial = "", most, action, submit }: Question): VNode {
  const [text, setText] = useState(initial);
  const [problem, setProblem] = useState("");
  const [busy, setBusy] = useState(false);
  const box = {
    value: text,
    required: true,
    autofocus: true,
    onInput: (event: { currentTarget: { value: string } }) => setText(event.currentTarget.value),
  };

  function onSubmit(event: Event): void {
    event.preventDefault();
    if (busy) return;
    if (most && text.length > most) return setProblem(t("formTooLong", { most }));
    setBusy(true);
    submit(text).then(closeDialog, (error: unknown) => {
      setProblem(messageOf(error));
      setBusy(false);
    });
  }

  return (
    <form class="dialog-body" onSubmit={onSubmit}>
      {field ? (
        <label>
          {label}
          {field === "line" ? (
            <input {...box} onFocus={({ currentTarget }) => currentTarget.select()} />
          ) : (
            <textarea rows={5} {...box} />
          )}
        </label>
      ) : (
        <p>{label}</p>
      )}
      {most && <small>{t("formLength", { length: text.length, most })}</small>}
      {details}
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
      <div class="buttons end">
        <button type="button" class="button" onClick={closeDialog}>
          {t("cancel")}
        </button>
        <button class={field ? "button primary" : "button danger"} aria-disabled={busy}>
          {action}
        </button>
      </div>
    </form>
  );
}
