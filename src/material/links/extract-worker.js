// Plain JavaScript, since a worker thread starts without the TypeScript loader. See extract.ts.
import { parentPort, workerData } from "node:worker_threads";

const BLOCK =
  /^(?:p|div|br|hr|li|dt|dd|tr|h[1-6]|pre|blockquote|section|article|header|footer|table|caption|figcaption)$/;
const UNSHOWN = "script, style, noscript, template, svg, nav, [hidden]";
const SIGN_IN = 'input[type="password"], input[autocomplete~="username"]';

/** @param {Uint8Array} bytes */
async function fromPdf(bytes) {
  const { extractText } = await import("unpdf");
  const { text } = await extractText(new Uint8Array(bytes));
  return { title: "", text: text.join("\n\n").trim() };
}

/** @param {string} html */
async function fromHtml(html) {
  const [{ parseHTML }, { Readability }] = await Promise.all([
    import("linkedom"),
    import("@mozilla/readability"),
  ]);
  // A page may leave these tags out, and the parser does not add them.
  const { document } = parseHTML(
    /<body[\s>]/i.test(html) && /<html[\s>]/i.test(html) ? html : `<html><body>${html}</body></html>`,
  );
  const hasSignIn = document.querySelector(SIGN_IN) !== null;
  const title = document.querySelector("title")?.textContent.trim() ?? "";
  for (const element of document.querySelectorAll(`${UNSHOWN}, title`)) element.remove();
  const article = new Readability(document, { serializer: (node) => node }).parse();
  const text = article?.content ? textIn(article.content, false) : "";
  return { title, hasSignIn, text: text.replace(/\n\s*\n/g, "\n").trim() };
}

/**
 * `textContent` would run paragraphs and a table's cells together.
 * @param {Node} node
 * @param {boolean} isCode
 * @returns {string}
 */
function textIn(node, isCode) {
  if (node.nodeType === node.TEXT_NODE) return isCode ? node.nodeValue : node.nodeValue.replace(/\s+/g, " ");
  const tag = node.nodeName.toLowerCase();
  const inner = Array.from(node.childNodes, (child) => textIn(child, isCode || tag === "pre")).join("");
  if (tag === "td" || tag === "th") return `${inner.trim()} | `;
  if (tag === "li") return `\n- ${inner.trim()}\n`;
  return BLOCK.test(tag) ? `\n${inner}\n` : inner;
}

/** @param {{ pdf: Uint8Array } | { html: string }} source */
const from = (source) => ("pdf" in source ? fromPdf(source.pdf) : fromHtml(source.html));

// oxlint-disable-next-line typescript/no-unsafe-argument -- extract.ts types what it sends.
parentPort.postMessage(await from(workerData));
