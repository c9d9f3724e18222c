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

/** Loaded when first asked for, so that `start` does not wait. */
const bundled = async (part: "script" | "styles"): Promise<string> =>
  (await import("./page-bundle.ts")).PAGE[part];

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
  .get("/page.js", async (context) => context.body(await bundled("script"), 200, ofType("text/javascript")))
  .get("/page.css", async (context) => context.body(await bundled("styles"), 200, ofType("text/css")));
