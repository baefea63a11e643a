// Formatting by button, by shortcut and by pasting.
import { markupFrom } from "./paste.js";

const toolbar = document.getElementById("toolbar");
const buttons = [...toolbar.querySelectorAll("button")];
export const area = document.querySelector("textarea[data-toolbar]");

export function insert(text) {
  area.focus();
  // Unlike setting the value, this can be undone.
  if (document.execCommand("insertText", false, text)) return;
  area.setRangeText(text, area.selectionStart, area.selectionEnd, "end");
  area.dispatchEvent(new Event("input", { bubbles: true }));
}

function wrap({ before, after }) {
  const start = area.selectionStart;
  const [, left, words, right] = /^(\s*)(.*?)(\s*)$/s.exec(
    area.value.slice(start, area.selectionEnd)
  );
  insert(left + before + words + after + right);
  const inside = start + left.length + before.length;
  // Where something is still to be typed: a secret's readers, or a link's address.
  if (before.endsWith("=]")) area.setSelectionRange(inside - 1, inside - 1);
  else if (words && after.endsWith(")"))
    area.selectionStart = area.selectionEnd = inside + words.length + after.length - 1;
  else area.setSelectionRange(inside, inside + words.length);
}

area.closest(".field").before(toolbar);
toolbar.hidden = false;
toolbar.addEventListener("click", ({ target }) => target.dataset.before && wrap(target.dataset));

// One stop for Tab, and arrows within it.
buttons.forEach((button, index) => (button.tabIndex = index ? -1 : 0));
toolbar.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step) buttons.at((buttons.indexOf(event.target) + step) % buttons.length).focus();
});

area.addEventListener("keydown", (event) => {
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.altKey && !event.shiftKey;
  const button = isShortcut && buttons.find((each) => each.dataset.key === event.key.toLowerCase());
  if (!button) return;
  event.preventDefault();
  wrap(button.dataset);
});

area.addEventListener("paste", (event) => {
  const markup = markupFrom(event.clipboardData.getData("text/html"));
  if (!markup) return;
  event.preventDefault();
  insert(markup);
});
