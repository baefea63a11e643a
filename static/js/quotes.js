// Quotes a post, or the text selected in it, into the composer.
import { ask, onItsOwnLine } from "./inserting.js";
import { area } from "./toolbar.js";

const form = area.form;

/** The selected text of a post, with the labels of the passages that it touches. */
function selectionIn(post) {
  const selection = getSelection();
  const words = post.querySelector(".words");
  if (selection.isCollapsed || !selection.containsNode(words, true)) return null;
  // A triple click on the last paragraph runs on into what follows the post.
  const range = selection.getRangeAt(0);
  if (!words.contains(range.startContainer)) range.setStart(words, 0);
  if (!words.contains(range.endContainer)) range.setEnd(words, words.childNodes.length);
  const passages = [...words.querySelectorAll(".passage")].filter((each) =>
    selection.containsNode(each, true)
  );
  const labels = [...new Set(passages.map((passage) => passage.dataset.names))];
  const text = selection
    .toString()
    .trim()
    .replace(/[\\[*_`~]/g, "\\$&");
  return text ? { text, labels } : null;
}

/** If any of a selection is secret, so is all of it. */
function getSelectionMarkup({ text, labels }, quote) {
  if (!labels.length) return text;
  const names = labels.length === 1 ? quote.passage_names[labels[0]] ?? "" : "";
  return `[secreto=${names}]${text}[/secreto]`;
}

/** A whisper that is half written gains no readers. */
function whisperTo(recipients) {
  const { audience } = form.elements;
  const isUnderWay = audience.value !== "everyone" && area.value.trim() !== "";
  const boxes = [...form.querySelectorAll("[name=recipients]")];
  for (const box of boxes)
    box.checked = recipients.includes(box.value) && (!isUnderWay || (box.checked && !box.disabled));
  audience.value = boxes.some((box) => box.checked) ? "chosen" : "gm";
  form.dispatchEvent(new Event("change"));
}

let selected = null;
const items = document.getElementById("items");
// By the time of the click, a touch screen has dropped the selection.
items.addEventListener("pointerdown", ({ target }) => {
  selected = target.matches("a.quote") ? selectionIn(target.closest("article")) : null;
});
items.addEventListener("click", async (event) => {
  if (!event.target.matches("a.quote")) return;
  event.preventDefault();
  const selection = selectionIn(event.target.closest("article")) || selected;
  selected = null;
  const quote = await (await ask(event.target.href))?.json();
  if (!quote) return;
  if (quote.recipients) whisperTo(quote.recipients);
  area.setSelectionRange(area.value.length, area.value.length);
  onItsOwnLine(
    `[quote=${quote.speaker}]${
      selection ? getSelectionMarkup(selection, quote) : quote.text
    }[/quote]`
  );
});
