import type { Sending, Sent, SentFile, Spot } from "../../wire.ts";
import { goTo, isSameSpot, route } from "./route.ts";
import { ask, trouble } from "./server.ts";

/** Sends what a person wrote and, unless they have moved on, follows it into the thread where it is answered. */
export async function send({ channel, thread }: Spot, sending: Sending): Promise<void> {
  const from = route.value;
  trouble.set("");
  const { opened } = await ask<Sent>("POST", `/channels/${channel}/messages`, { ...sending, thread });
  const to = { channel, thread: opened ?? thread };
  if (to.thread && route.value === from && !isSameSpot(from, to)) goTo(to);
}

export const command = (spot: Spot, text: string): Promise<void> => send(spot, { text: `/party ${text}` });

export function encodeFile(file: File): Promise<SentFile> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener("load", () =>
      resolve({ name: file.name, base64: (reader.result as string).split(";base64,")[1] ?? "" }),
    );
    reader.addEventListener("error", () =>
      reject(new Error(`${file.name} cannot be read: attach a file, not a folder.`)),
    );
    reader.readAsDataURL(file);
  });
}
