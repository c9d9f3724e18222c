import type { VNode } from "preact";
import type { Button } from "../../../../core/log/entry.ts";
import type { Spot } from "../../wire.ts";
import { command } from "../data/send.ts";
import { report } from "../data/server.ts";
import { askPerson } from "../parts/dialog.tsx";

function press(spot: Spot, button: Button): void {
  if (!button.ask) return void command(spot, button.command).catch(report);
  askPerson(button.label, {
    label: button.ask,
    field: "text",
    action: "Send",
    submit: (typed) => command(spot, `${button.command} ${typed}`),
  });
}

export const Buttons = ({ spot, buttons = [] }: { spot: Spot; buttons?: Button[] }): VNode | null =>
  buttons.length === 0 ? null : (
    <div class="buttons">
      {buttons.map((button) => (
        <button type="button" class="button" onClick={() => press(spot, button)}>
          {button.label}
        </button>
      ))}
    </div>
  );
