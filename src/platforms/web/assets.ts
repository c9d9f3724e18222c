import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { Hono } from "hono";
import { html } from "hono/html";
import { language } from "../../base/catalogue.ts";
import { languageCalled, readTranslations } from "../../base/language.ts";
import { t } from "./lines.ts";
import type { PageLines } from "./wire.ts";

const pageFile = (name: string): string => fileURLToPath(new URL(`page/${name}`, import.meta.url));

/** The folders whose `lines.ts` the page imports. */
const PAGE_LINES = "{base,core/format,platforms/web/page}";

const bundles = new Map<string, Promise<string>>();

async function build(entry: string): Promise<string> {
  const esbuild = await import("esbuild");
  const { outputFiles } = await esbuild.build({
    entryPoints: [pageFile(entry)],
    bundle: true,
    minify: true,
    write: false,
    format: "esm",
    logLevel: "silent",
    // Once installed, the nearest tsconfig.json is someone else's, and esbuild reads none in node_modules.
    tsconfigRaw: {},
    jsx: "automatic",
    jsxImportSource: "preact",
  });
  return outputFiles.map((file) => file.text).join("");
}

/** Built in memory when first asked for, so there is no build step and `start` does not wait. */
function bundle(entry: string): Promise<string> {
  const built = bundles.get(entry) ?? build(entry);
  bundles.set(entry, built);
  built.catch(() => bundles.delete(entry));
  return built;
}

const ofType = (type: string): Record<string, string> => ({ "Content-Type": `${type}; charset=utf-8` });

/** The page itself. It holds no data, so it needs no token. */
export const assets = new Hono()
  .get("/", async (context) => {
    const page = await readFile(pageFile("index.html"), "utf8");
    const noscript = String(await html`<noscript>${t("needsScript")}</noscript>`);
    return context.html(page.replace("<noscript></noscript>", () => noscript));
  })
  .get("/icon.svg", async (context) =>
    context.body(await readFile(pageFile("icon.svg"), "utf8"), 200, ofType("image/svg+xml")),
  )
  .get("/lines.json", (context) => {
    const tag = languageCalled(context.req.query("language") ?? "") ?? language();
    return context.json({
      language: tag,
      lines: readTranslations(tag, PAGE_LINES),
    } satisfies PageLines);
  })
  .get("/page.js", async (context) => context.body(await bundle("main.tsx"), 200, ofType("text/javascript")))
  .get("/page.css", async (context) =>
    context.body(await bundle("styles/index.css"), 200, ofType("text/css")),
  );
