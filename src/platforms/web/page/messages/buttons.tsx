import type { VNode } from "preact";
import type { Button } from "../../../../core/log/entry.ts";
import type { Conversation } from "../../wire.ts";
import { command } from "../data/send.ts";
import { report } from "../data/server.ts";
import { t } from "../lines.ts";
import { askPerson } from "../parts/dialog.tsx";

function press(where: Conversation, button: Button): void {
  if (!button.ask) return void command(where, button.command).catch(report);
  askPerson(button.label, {
    label: button.ask,
    field: "text",
    initial: button.draft,
    most: button.most,
    action: t("send"),
    submit: (typed) => command(where, `${button.command} ${typed}`, { ...button, draft: typed }),
  });
}

export const Buttons = ({ where, buttons = [] }: { where: Conversation; buttons?: Button[] }): VNode | null =>
  buttons.length === 0 ? null : (
    <div class="buttons">
      {buttons.map((button) => (
        <button type="button" class="button" onClick={() => press(where, button)}>
          {button.label}
        </button>
      ))}
    </div>
  );
