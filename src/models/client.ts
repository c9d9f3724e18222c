import type Client from "@anthropic-ai/sdk";
import { Anthropic } from "./sdk.ts";
import type { Provider } from "./settings.ts";

/** A local server can be silent for this long while it loads a model. */
const SILENCE_MS = 120_000;

const clients = new WeakMap<Provider, Client>();

export function clientOf(provider: Provider): Client {
  const client =
    clients.get(provider) ??
    new Anthropic({
      baseURL: provider.url,
      // Given no key, the SDK would look for Anthropic credentials and send them to this server.
      apiKey: provider.key ?? "none",
      defaultHeaders: provider.keySetting === "ANTHROPIC_API_KEY" ? {} : withoutCustomHeaders(),
      // Retries are ours: the SDK's wait without bound, and do not cover a stream cut short.
      maxRetries: 0,
      timeout: SILENCE_MS,
      streamIdleTimeout: SILENCE_MS,
      // Its debug log would hold what people wrote.
      logLevel: "off",
    });
  clients.set(provider, client);
  return client;
}

/** The SDK adds these to every client, but they are meant for Anthropic or its gateway alone. */
function withoutCustomHeaders(): Record<string, null> {
  const names = process.env.ANTHROPIC_CUSTOM_HEADERS?.match(/^[^:\n]+(?=:)/gm) ?? [];
  return Object.fromEntries(names.map((name) => [name.trim(), null]));
}
