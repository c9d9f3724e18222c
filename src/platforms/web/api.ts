import { type Context, Hono } from "hono";
import { streamSSE } from "hono/streaming";
import { Budget, partOfHeap } from "../../base/budget.ts";
import { ownCommand } from "../../base/own-command.ts";
import { Chat, type ChatParts } from "./chat.ts";
import { serveDocument, serveFile } from "./guard.ts";
import { placeOf } from "./places.ts";
import { bodyOf, editing, localeIn, missing, naming, personIn, sending, conversationIn } from "./requests.ts";
import { type Home, MAX_TEXT_BYTES } from "./wire.ts";

const CHANNEL = "/channels/:channel";
const THREAD = `${CHANNEL}/threads/:thread`;
const MESSAGE = `${THREAD}/messages/:id`;
const DEFAULT_THREADS = 50;

/** The chat service's side of the HTTP API, which docs/web-room.md lists. */
export function chatApi(
  parts: ChatParts,
  { offline, keptByFeatures }: { offline: boolean; keptByFeatures?: () => string[] },
): Hono {
  const { directory, threads, events, inbox } = parts;
  const chat = new Chat(parts);
  const api = new Hono();
  // Messages with files wait on the wire until there is memory for them.
  const receiving = new Budget(partOfHeap(14, 128_000_000));
  const done = (context: Context): Response => context.json({});

  api.use(async (context, next) => {
    await directory.noteLocale(localeIn(context));
    await next();
  });
  api.use(`${CHANNEL}/*`, async (context, next) => {
    if (!(await directory.has(context.req.param("channel")))) throw missing("channel");
    await next();
  });

  api.get("/events", (context) =>
    streamSSE(context, async (stream) => {
      const stop = events.listen(
        (event, id) => void stream.write(`data: ${JSON.stringify(event)}\nid: ${id}\n\n`),
      );
      await new Promise<void>((resolve) => stream.onAbort(resolve));
      stop();
    }),
  );
  api.get("/home", async (context) => {
    const person = await personIn(context, directory);
    const channels = await directory.channels();
    return context.json({
      person,
      channels,
      offline,
      setupCommand: ownCommand("setup"),
      keptByFeatures: keptByFeatures?.(),
    } satisfies Home);
  });
  api.put("/name", async (context) => {
    await chat.rename((await bodyOf(context, naming)).name);
    return done(context);
  });
  api.post("/channels", async (context) =>
    context.json(await directory.addChannel((await bodyOf(context, naming)).name)),
  );
  api.on("DELETE", [CHANNEL, THREAD], async (context) => {
    await chat.destroy(conversationIn(context));
    return done(context);
  });

  api.get(`${CHANNEL}/threads`, async (context) => {
    const { channel } = conversationIn(context);
    const ids = (await threads.ids(channel)).slice(-(Number(context.req.query("last")) || DEFAULT_THREADS));
    const heads = await Promise.all(ids.map((thread) => threads.head({ channel, thread })));
    return context.json(heads.filter(Boolean));
  });
  api.get(THREAD, async (context) => {
    const messages = await threads.read(conversationIn(context));
    if (messages.length === 0) throw missing("thread");
    return context.json(messages);
  });
  api.get(`${CHANNEL}/suggestions`, async (context) => {
    const person = await personIn(context, directory);
    return context.json(
      await inbox.suggest(placeOf(conversationIn(context)), person, context.req.query("typed") ?? ""),
    );
  });

  api.post(`${CHANNEL}/messages`, async (context) => {
    const person = await personIn(context, directory);
    const length = Number(context.req.header("content-length"));
    return receiving.run(length > MAX_TEXT_BYTES ? length : 0, async () =>
      context.json(await chat.send(conversationIn(context).channel, person, await bodyOf(context, sending))),
    );
  });
  api.put(MESSAGE, async (context) => {
    const { text } = await bodyOf(context, editing);
    const person = await personIn(context, directory);
    await chat.edit(conversationIn(context), context.req.param("id"), person, text);
    return done(context);
  });
  api.delete(MESSAGE, async (context) => {
    await chat.erase(conversationIn(context), context.req.param("id"));
    return done(context);
  });
  api.get(`${MESSAGE}/files/:index`, async (context) => {
    const { id, index } = context.req.param();
    const where = conversationIn(context);
    const file = await threads.file(where, id, Number(index));
    if (!file) throw missing("file");
    const bytes = Buffer.from(file.base64, "base64");
    const isOurs = (await threads.read(where)).some((message) => message.id === id && !message.author);
    return isOurs
      ? serveDocument(context, file.name, bytes.toString())
      : serveFile(context, file.name, bytes);
  });
  return api;
}
