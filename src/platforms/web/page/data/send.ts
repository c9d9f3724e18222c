import type { Sending, Sent, SentFile, Conversation } from "../../wire.ts";
import { t } from "../lines.ts";
import { goTo, isSameConversation, route } from "./route.ts";
import { ask, lastProblem } from "./server.ts";

/** Sends what a person wrote and, unless they have moved on, follows it into the thread where it is answered. */
export async function send({ channel, thread }: Conversation, sending: Sending): Promise<Sent> {
  const from = route.value;
  lastProblem.set("");
  const sent = await ask<Sent>("POST", `/channels/${channel}/messages`, { ...sending, thread });
  const to = { channel, thread: sent.opened ?? thread };
  if (to.thread && route.value === from && !isSameConversation(from, to)) goTo(to);
  return sent;
}

export const command = (where: Conversation, text: string, form?: Sending["form"]): Promise<Sent> =>
  send(where, { text: `/party ${text}`, form });

export function encodeFile(file: File): Promise<SentFile> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener("load", () =>
      resolve({ name: file.name, base64: (reader.result as string).split(";base64,")[1] ?? "" }),
    );
    reader.addEventListener("error", () => reject(new Error(t("unreadableFile", { name: file.name }))));
    reader.readAsDataURL(file);
  });
}
