import { afterAll, expect } from "vitest";
import { createWebRoom } from "../../../src/platforms/web/web.ts";
import { silentTelemetry, temporaryStore } from "../../fakes/store.ts";
import { connectWebRoom } from "../../fakes/web.ts";
import { adapterContract, eventually } from "../contract.ts";

const store = await temporaryStore();
afterAll(() => store.close());

async function setUp() {
  const web = createWebRoom({ port: 0, store, offline: true, telemetry: silentTelemetry });
  const fake = connectWebRoom(() => (web.connected() ? web.address() : undefined));

  // The fake is a reader here and not the service, so it sees each thing a moment after it is done.
  const seenIn =
    (seen, verb) =>
    async (...args) => {
      const before = seen.length;
      const result = await verb(...args);
      await eventually(() => expect(seen.length).toBeGreaterThan(before));
      return result;
    };
  const withSeenReply = (event) =>
    event.reply ? { ...event, reply: seenIn(fake.posts, event.reply) } : event;
  const platform = {
    ...web,
    post: seenIn(fake.posts, (place, post) => web.post(place, post)),
    acknowledge: seenIn(fake.acknowledged, (place, id) => web.acknowledge(place, id)),
    start: (inbox) => web.start({ ...inbox, receive: (event) => inbox.receive(withSeenReply(event)) }),
  };
  return { fake, platform };
}

adapterContract("web", setUp, { remote: false });
