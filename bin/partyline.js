#!/usr/bin/env node
import { register } from "tsx/esm/api";

// Without `tsconfig: false`, a tsconfig.json in the user's folder could redirect our imports.
register({ tsconfig: false });
await import("../src/cli/main.ts");
