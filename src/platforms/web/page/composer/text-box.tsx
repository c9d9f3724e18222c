import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { CastCard, Conversation } from "../../wire.ts";
import { t } from "../lines.ts";
import { Avatar } from "../parts/avatar.tsx";
import { type Completion, useCompletions } from "./use-completions.ts";

export const focusTextBox = (): void => document.getElementById("text-box")?.focus();

interface TextBoxProps {
  where: Conversation;
  text: string;
  placeholder: string;
  personas: CastCard[];
  onChange: (text: string) => void;
  onSubmit: () => void;
}

/** Where a message is typed, with completions for `/party` and `@`. */
export function TextBox({ where, text, placeholder, personas, onChange, onSubmit }: TextBoxProps): VNode {
  const box = useRef<HTMLTextAreaElement>(null);
  /** Zero while no completions are wanted. */
  const [caret, setCaret] = useState(0);
  const [chosen, setChosen] = useState<number>();
  const { completions, likely } = useCompletions(where, text.slice(0, caret), personas);
  const active = chosen ?? (likely ? 0 : -1);

  useLayoutEffect(() => {
    if (!box.current) return;
    box.current.style.height = "auto";
    box.current.style.height = `${box.current.scrollHeight}px`;
  }, [text]);

  function onInput({ value, selectionStart }: HTMLTextAreaElement): void {
    onChange(value);
    setCaret(selectionStart);
    setChosen(undefined);
  }

  function accept({ before }: Completion): void {
    if (!box.current) return;
    box.current.setRangeText(before, 0, caret, "end");
    onInput(box.current);
  }

  function onKeyDown(event: KeyboardEvent): void {
    // Enter also confirms a word in an input method.
    if (event.isComposing || event.shiftKey) return;
    const { key } = event;
    const count = completions.length;
    const completion = completions[key === "Tab" ? Math.max(active, 0) : active];
    if (completion && (key === "Tab" || key === "Enter")) accept(completion);
    else if (key === "Enter") onSubmit();
    else if (count > 0 && key === "ArrowDown") setChosen((active + 1) % count);
    else if (count > 0 && key === "ArrowUp") setChosen((active > 0 ? active : count) - 1);
    else return /^(Escape|Arrow|Home|End)/.test(key) ? setCaret(0) : undefined;
    event.preventDefault();
  }

  return (
    <>
      <ul
        id="completions"
        class="completions"
        role="listbox"
        aria-label={t("completions")}
        hidden={completions.length === 0}
      >
        {completions.map((completion, index) => (
          <li
            id={`completion-${index}`}
            role="option"
            aria-selected={index === active}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => accept(completion)}
          >
            {completion.icon !== undefined && <Avatar name={completion.label} icon={completion.icon} />}
            <b>{completion.label}</b>
            <span>{completion.detail}</span>
          </li>
        ))}
      </ul>
      <textarea
        ref={box}
        id="text-box"
        rows={1}
        dir="auto"
        value={text}
        placeholder={placeholder}
        aria-label={t("message")}
        aria-autocomplete="list"
        aria-controls="completions"
        aria-activedescendant={completions[active] && `completion-${active}`}
        onInput={({ currentTarget }) => onInput(currentTarget)}
        onKeyDown={onKeyDown}
        onBlur={() => setCaret(0)}
        onClick={() => setCaret(0)}
      />
    </>
  );
}
