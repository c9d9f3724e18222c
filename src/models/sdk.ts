import { createRequire } from "node:module";
import type * as Sdk from "@anthropic-ai/sdk";

// Imported, each of the SDK's hundreds of files would pass through the TypeScript loader and slow every start.
// Take its classes from here alone: those of an imported copy would not match them.
export const { Anthropic, AnthropicError, APIConnectionTimeoutError, APIError } = createRequire(
  import.meta.url,
)("@anthropic-ai/sdk") as typeof Sdk;
