// A sheet being edited: derived numbers follow the typing, and lists grow.
import { redrawer } from "./redraw.js";

for (const button of document.querySelectorAll("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => print());
}

function hideUnneeded(within) {
  for (const field of within.querySelectorAll("[data-only-for]")) {
    const [kind, own] = [field.closest("[data-row]"), field].map(
      (part) => part.querySelector("input, select").value
    );
    field.hidden = kind !== field.dataset.onlyFor && !own;
  }
}

function addRowsFrom(spare) {
  const model = spare.querySelector("[data-row]");
  model.remove();
  spare.querySelector("summary").addEventListener("click", (event) => {
    event.preventDefault();
    const html = model.outerHTML.replaceAll(model.dataset.row, `new:${Date.now()}`);
    spare.insertAdjacentHTML("beforebegin", html);
    hideUnneeded(spare.previousElementSibling);
    spare.previousElementSibling.querySelector("input[type=text], select").focus();
  });
}

const form = document.getElementById("editor");
if (form) {
  form.querySelectorAll(".spare").forEach(addRowsFrom);
  hideUnneeded(form);
  form.addEventListener("change", () => hideUnneeded(form));
  if (form.querySelector("[id='derived.warnings']")) {
    form.addEventListener("input", redrawer(form, location.pathname, "[data-derived]"));
  }
  form.querySelector("[aria-invalid]")?.focus();

  let isUnsaved = Boolean(form.querySelector(".error"));
  form.addEventListener("input", () => (isUnsaved = true));
  form.addEventListener("submit", () => (isUnsaved = false));
  addEventListener("beforeunload", (event) => {
    if (!isUnsaved) return;
    event.preventDefault();
    event.returnValue = "";
  });
}
