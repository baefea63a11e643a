// Turns pasted HTML into a post's markup, keeping bold, italics and links.
const BLOCKS = new Set([
  "P",
  "DIV",
  "LI",
  "TR",
  "BLOCKQUOTE",
  "H1",
  "H2",
  "H3",
  "H4",
  "H5",
  "H6",
  "PRE",
]);
const SKIPPED = new Set(["SCRIPT", "HEAD", "TITLE"]);

// A style outranks the tag: Google Docs wraps all that it copies in a <b> of normal weight.
function styled(element, outer) {
  const style = element.getAttribute("data-style") ?? "";
  const weight = /(?:^|;)\s*font-weight:\s*(\w+)/i.exec(style)?.[1];
  const slant = /(?:^|;)\s*font-style:\s*(\w+)/i.exec(style)?.[1];
  const address = element.tagName === "A" && element.getAttribute("href");
  return {
    b: weight
      ? /^bold/i.test(weight) || weight >= 600
      : outer.b || /^(B|STRONG|H\d)$/.test(element.tagName),
    i: slant ? slant !== "normal" : outer.i || /^(I|EM)$/.test(element.tagName),
    url: /^(https?:|mailto:)/i.test(address)
      ? address.replace(/[[\]]/g, encodeURIComponent)
      : outer.url,
  };
}

function* runsOf(node, style) {
  if (node.nodeType === Node.TEXT_NODE) yield { ...style, text: node.data.replace(/\s+/g, " ") };
  if (node.nodeType !== Node.ELEMENT_NODE || SKIPPED.has(node.tagName)) return;
  const edge = { text: node.tagName === "BR" ? "\n" : BLOCKS.has(node.tagName) ? "\n\n" : "" };
  if (node.tagName !== "BR") yield edge;
  for (const child of node.childNodes) yield* runsOf(child, styled(node, style));
  yield edge;
}

function marked({ b, i, url, text }) {
  const [, before, words, after] = /^(\s*)(.*?)(\s*)$/s.exec(text);
  let inner = words;
  if (words && i) inner = `[i]${inner}[/i]`;
  if (words && b) inner = `[b]${inner}[/b]`;
  if (words && url && url !== words) inner = `[url=${url}]${inner}[/url]`;
  return before + inner + after;
}

/** Null if there is nothing to keep, and the browser's own plain paste will do. */
export function markupFrom(html) {
  // The site's security policy blocks styles, even in a document that is never shown.
  const unstyled = html
    .replace(/<style\b.*?<\/style>/gis, "")
    .replace(/(<[^<>]*?\s)style=/gi, "$1data-style=");
  const runs = [];
  for (const run of runsOf(new DOMParser().parseFromString(unstyled, "text/html").body, {})) {
    const last = runs.at(-1);
    if (last && ["b", "i", "url"].every((key) => (last[key] || false) === (run[key] || false)))
      last.text += run.text;
    else if (run.text) runs.push({ ...run });
  }
  if (!runs.some((run) => (run.b || run.i || run.url) && run.text.trim())) return null;
  return runs
    .map(marked)
    .join("")
    .replace(/ *\n */g, "\n")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}
