import type { Feature } from "../core/feature.ts";

/** All that Partyline can do beyond talking, one line each, in the order in which `help all` lists them. */
export const FEATURES: Feature[] = [
  (await import("./review/index.ts")).review,
  (await import("./retro/index.ts")).retro,
  (await import("./actions/index.ts")).actions,
  (await import("./schedule/index.ts")).schedule,
  (await import("./meeting/index.ts")).meeting,
  (await import("./audit/index.ts")).audit,
  (await import("./focus/index.ts")).focus,
  (await import("./agent/index.ts")).agent,
  (await import("./create/index.ts")).create,
];
