import { randomUUID } from "node:crypto";
import type { WebSocket } from "ws";

/** A client answers a ping only after it has read every earlier frame. False if the socket closes first. */
const roundTrip = (socket: WebSocket) =>
  new Promise<boolean>((resolve) => {
    if (socket.readyState !== socket.OPEN) return resolve(false);
    const id = randomUUID();
    const onPong = (data: Buffer) => data.toString() === id && end(true);
    const onClose = () => end(false);
    function end(answered: boolean) {
      socket.off("pong", onPong).off("close", onClose);
      resolve(answered);
    }
    socket.on("pong", onPong).on("close", onClose).ping(id);
  });

/** Whether there is a connection, and each has read all that was sent on it. */
export async function allRead(sockets: Iterable<WebSocket>) {
  const answers = await Promise.all([...sockets].map(roundTrip));
  return answers.length > 0 && answers.every(Boolean);
}
