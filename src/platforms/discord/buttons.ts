import { ButtonStyle, ComponentType, TextInputStyle } from "discord.js";
import type {
  APIActionRowComponent,
  APIButtonComponent,
  APIMessage,
  APITextInputComponent,
} from "discord.js";
import type { APIModalInteractionResponseCallbackData, APIModalSubmission } from "discord.js";
import { shorten } from "../../base/wording.ts";
import type { Button } from "../../core/log/entry.ts";
import { HOST_NAME } from "../../core/log/room.ts";
import type { Command } from "../../core/room/platform.ts";
import { heldDraft, holdDraft, textBoxOf } from "../forms.ts";
import { t } from "./lines.ts";

const ROW_LENGTH = 5;
const LONGEST_INPUT = 4_000;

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
 * `index/most#draft:length:` and then the question and the command, so that a button works in any process and after
 * any restart. Ids must differ within a post and end at 100 characters; the question is shortened to fit.
 */
function customId({ command, ask, most, draft }: Button, index: number): string {
  const head = `${index}${most ? `/${most}` : ""}${draft ? `#${holdDraft(draft)}` : ""}`;
  const question = ask ? shorten(ask, Math.max(1, Math.min(45, 96 - head.length - command.length))) : "";
  return `${head}:${question.length}:${question}${command}`;
}

export function readButton(id: string): Omit<Button, "label"> {
  const [, most, key, length = "0", rest = id] = /^\d+(?:\/(\d+))?(?:#(\w+))?:(\d+):([^]*)/.exec(id) ?? [];
  return {
    ask: rest.slice(0, Number(length)),
    command: rest.slice(Number(length)),
    most: most ? Number(most) : undefined,
    draft: heldDraft(key),
  };
}

/** The form of the button with this id, which it shares. Its title tells it from that of the button beside it. */
export function formFor(
  id: string,
  { components = [] }: APIMessage,
): APIModalInteractionResponseCallbackData {
  const { ask = "", most, draft } = readButton(id);
  const { text, limit } = textBoxOf({ most, draft }, LONGEST_INPUT);
  const title = components
    .flatMap((row) => (row.type === ComponentType.ActionRow ? row.components : []))
    .flatMap((button) =>
      "label" in button && "custom_id" in button && button.custom_id === id ? button.label : [],
    )[0];
  const box: APITextInputComponent = {
    type: ComponentType.TextInput,
    custom_id: "text",
    style: TextInputStyle.Paragraph,
    label: ask,
    value: text,
    max_length: limit,
    placeholder: most ? t("formLimit", { most }) : undefined,
  };
  return {
    custom_id: id,
    title: shorten(title ?? HOST_NAME, 45),
    components: [{ type: ComponentType.ActionRow, components: [box] }],
  };
}

export function readForm({
  custom_id: id,
  components: [row],
}: APIModalSubmission): Pick<Command, "text" | "form"> {
  const typed = (row?.type === ComponentType.ActionRow && row.components[0]?.value) || "";
  const button = readButton(id);
  return { text: `${button.command} ${typed}`, form: button.ask ? { ...button, draft: typed } : undefined };
}
