import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, Problem } from "../../base/problem.ts";

const DEFAULT_PORT = 7278;
const SPARE_PORTS = 20;

/** Listens on loopback and resolves to the origin. A port that was asked for is never swapped for another. */
export async function listen(server: Server, wanted: number | undefined): Promise<string> {
  if (wanted !== undefined && !(Number.isInteger(wanted) && wanted >= 0 && wanted <= 65_535)) {
    throw new Problem(`PARTY_WEB_PORT is ${wanted}: write a whole number up to 65535.`);
  }
  for (let port = wanted ?? DEFAULT_PORT; ; port++) {
    try {
      await once(server.listen(port, "127.0.0.1"), "listening");
      return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    } catch (error) {
      const taken = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
      if (taken && wanted === undefined && port < DEFAULT_PORT + SPARE_PORTS) continue;
      throw new Problem(
        taken
          ? `Port ${port} is in use: stop the program that has it, or set PARTY_WEB_PORT to another.`
          : `The web room cannot use port ${port} (${messageOf(error)}): set PARTY_WEB_PORT to one above 1024.`,
      );
    }
  }
}
