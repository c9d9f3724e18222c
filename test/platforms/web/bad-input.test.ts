import { get } from "node:http";
import { describe, expect, test } from "vitest";
import { apiUrl } from "../../fakes/web.ts";
import { startWebRoom } from "./harness.ts";

// `fetch` will not send another Host.
const statusOf = (url, headers = {}) =>
  new Promise((resolve, reject) => {
    get(url, { headers, agent: false }, (response) => resolve(response.destroy().statusCode)).on(
      "error",
      reject,
    );
  });

describe.concurrent("the web room, given bad input", () => {
  test("gives data only to its own page with the token", async (context) => {
    const { platform } = await startWebRoom(context);
    const address = new URL(platform.address());
    expect(address.hostname).toBe("127.0.0.1");
    for (const path of ["/home", "/events", "/channels/general/threads"]) {
      const url = apiUrl(address.href, path);
      expect(await statusOf(url, { origin: address.origin })).toBe(200);
      expect(await statusOf(url, { host: "localhost:9000" })).toBe(200);
      expect(await statusOf(url, { host: "localhost.example" })).toBe(403);
      expect(await statusOf(url, { origin: "https://site.example" })).toBe(403);
      expect(await statusOf(url, { origin: "null" })).toBe(403);
      expect(await statusOf(`${url.href}0`)).toBe(401);
      expect(await statusOf(url.origin + url.pathname)).toBe(401);
    }
  });

  test("serves a file so that it can run nothing", async (context) => {
    const { platform, chat } = await startWebRoom(context);
    const id = await chat.say({ channel: "general" }, "Sam", "", {
      files: [{ name: "a.html", bytes: "<p>" }],
    });
    const { headers } = await fetch(
      apiUrl(platform.address(), `/channels/general/threads/${id}/messages/${id}/files/0`),
    );
    expect(headers.get("content-security-policy")).toMatch(/^sandbox .*default-src 'none'/);
    expect(headers.get("content-security-policy")).not.toMatch(/script|same-origin/);
  });

  test("names a taken port and the fix, and moves on only from the default", async (context) => {
    const { platform, start } = await startWebRoom(context);
    const { port } = new URL(platform.address());
    await expect(start(Number(port))).rejects.toThrow(
      new RegExp(`^Port ${port} is in use: .*PARTY_WEB_PORT.*$`),
    );
    await expect(start(70_000)).rejects.toThrow("up to 65535");
    const [first, second] = [await start(undefined), await start(undefined)];
    expect(second.address()).not.toBe(first.address());
  });

  test("refuses in one line, and stores nothing", async (context) => {
    const { ask, store, received } = await startWebRoom(context);
    const send = (body, channel = "general") => ask("POST", `/channels/${channel}/messages`, body);
    await expect(send({ text: " \n" })).rejects.toThrow("empty");
    await expect(send(undefined)).rejects.toThrow("as JSON");
    await expect(send({ text: "x".repeat(200_001) })).rejects.toThrow("attach the rest");
    await expect(send({ text: "hi", files: Array(11).fill({ name: "a", base64: "" }) })).rejects.toThrow(
      "10 files",
    );
    await expect(send({ text: "hi", thread: "404" })).rejects.toThrow("deleted");
    await expect(send({ text: "/party end", thread: "404" })).rejects.toThrow("deleted");
    await expect(send({ text: "hi", thread: "../../slack/T1/C1/1" })).rejects.toThrow("not an id");
    await expect(send({ text: "hi" }, "C1")).rejects.toThrow("no longer here");
    await expect(ask("POST", "/channels", { name: "#General" })).rejects.toThrow("already a channel");
    await expect(ask("PUT", "/name", { name: " " })).rejects.toThrow("empty");
    await expect(ask("DELETE", "/channels/general")).rejects.toThrow("stays");
    await expect(ask("DELETE", "/channels/C1")).rejects.toThrow("no longer here");
    expect(await store.lists.names("web-thread:")).toEqual([]);
    expect(received.map(({ type }) => type)).toEqual(["connected"]);
  });
});
