import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { FakeChat } from "../chat.ts";
import { httpHandler, type Knobs } from "./http.ts";
import { inviteBy, people } from "./people.ts";
import { Sockets } from "./sockets.ts";
import { BOT, State } from "./state.ts";

/** Scenarios use it as a `FakeChat`; the rest is for what only Slack does. */
export interface FakeSlack extends FakeChat {
  state: State;
  sockets: Sockets;
  knobs: Knobs;
  liftRateLimits(): void;
  /** Invites the bot to the channel of a message that mentioned it. */
  inviteBy(messageId: string): Promise<void>;
}

/** Slack's Web API and Socket Mode on a loopback port, for the app that manifest.yml describes. */
export async function startFakeSlack(): Promise<FakeSlack> {
  const state = new State();
  const knobs: Knobs = { postBurst: 20 };
  const server = createServer({ keepAliveTimeout: 0 });
  const sockets = new Sockets(server, state);
  server.on("request", httpHandler(state, sockets, knobs));
  await once(server.listen(0, "127.0.0.1"), "listening");
  state.origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    platform: "slack",
    env: { SLACK_BOT_TOKEN: BOT.token, SLACK_APP_TOKEN: BOT.appToken, SLACK_API_URL: `${state.origin}/api/` },
    posts: state.posts,
    acknowledged: state.acknowledged,
    thinking: state.thinking,
    violations: state.violations,
    state,
    sockets,
    knobs,
    liftRateLimits: () => void (knobs.postBurst = Infinity),
    inviteBy: (ts) => inviteBy(state, sockets, ts),
    ...people(state, sockets),
    async channel(options = {}) {
      const id = state.id(options.direct ? "D" : "C");
      state.channels.set(id, { id, ...options, member: true, messages: [] });
      return id;
    },
    failNextPost: (fault) => void state.faults.push(fault),
    flush: () => sockets.flush(),
    dropConnection: () => sockets.drop(),
    async close() {
      sockets.drop();
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
