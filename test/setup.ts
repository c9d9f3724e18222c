import { Socket } from "node:net";
import fc from "fast-check";

fc.configureGlobal({ seed: Number(process.env.TEST_SEED ?? 1729), numRuns: 200 });

// Whatever a test forgets, nothing in this process looks up or connects to any host but loopback.
const connect = Reflect.get(Socket.prototype, "connect") as (this: Socket, ...given: unknown[]) => Socket;
if (connect.name !== "loopbackOnly") {
  Socket.prototype.connect = function loopbackOnly(this: Socket, ...given: unknown[]) {
    const [first, second] = given.flat() as [{ host?: string }, unknown];
    const host = (typeof second === "string" ? second : first?.host) ?? "localhost";
    if (!/^(?:localhost|127(?:\.\d+){3}|::1)$/.test(host)) throw new Error(`A test reached for ${host}`);
    return connect.apply(this, given);
  };
}
