import { ButtonStyle, ComponentType, TextInputStyle } from "discord.js";
import type { APIActionRowComponent, APIButtonComponent } from "discord.js";
import type { APIModalInteractionResponseCallbackData, APIModalSubmission } from "discord.js";
import { shorten } from "../../base/wording.ts";
import type { Button } from "../../core/log/entry.ts";
import { HOST_NAME } from "../../core/log/room.ts";

const ROW_LENGTH = 5;

export function buttonRows(buttons: Button[] = []): APIActionRowComponent<APIButtonComponent>[] {
  const components = buttons.map((button, index): APIButtonComponent => ({
    type: ComponentType.Button,
    style: ButtonStyle.Secondary,
    label: shorten(button.label, 80),
    custom_id: customId(button, index),
  }));
  return Array.from({ length: Math.ceil(buttons.length / ROW_LENGTH) }, (_, row) => ({
    type: ComponentType.ActionRow,
    components: components.slice(row * ROW_LENGTH, (row + 1) * ROW_LENGTH),
  }));
}

/**
 * `index:length:` and then the question and the command, so that a button works in any process and after
 * any restart. Ids must differ within a post and end at 100 characters; the question is shortened to fit.
 */
function customId({ command, ask }: Button, index: number): string {
  const question = ask ? shorten(ask, Math.min(45, 94 - command.length)) : "";
  return `${index}:${question.length}:${question}${command}`;
}

export function readButton(id: string): Omit<Button, "label"> {
  const [, length = "0", rest = ""] = /^\d+:(\d+):([^]*)/.exec(id) ?? [];
  return { ask: rest.slice(0, Number(length)), command: rest.slice(Number(length)) };
}

export const formFor = (command: string, label: string): APIModalInteractionResponseCallbackData => ({
  custom_id: command,
  title: HOST_NAME,
  components: [
    {
      type: ComponentType.ActionRow,
      components: [
        { type: ComponentType.TextInput, custom_id: "text", style: TextInputStyle.Paragraph, label },
      ],
    },
  ],
});

export function readForm({ custom_id: command, components: [row] }: APIModalSubmission): string {
  const typed = row?.type === ComponentType.ActionRow ? row.components[0]?.value : "";
  return `${command} ${typed ?? ""}`;
}
