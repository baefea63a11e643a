// What pictures and quotes share: fetching markup, and putting it into the text.
import { area, insert } from "./toolbar.js";

const form = area.form;
const status = document.getElementById("draft-status");

export async function ask(address, request = {}) {
  const response = await fetch(address, { ...request, headers: { "HX-Request": "true" } }).catch(
    () => null
  );
  if (response?.ok) return response;
  const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
  refuse(page.querySelector(".error")?.textContent ?? form.dataset.failed);
  return null;
}

export function refuse(message) {
  const error = Object.assign(document.createElement("p"), {
    className: "error",
    textContent: message,
  });
  error.setAttribute("role", "alert");
  status.textContent = "";
  document.getElementById("picture-error")?.remove();
  status.after(Object.assign(error, { id: "picture-error" }));
}

export function onItsOwnLine(text) {
  const before = area.value.slice(0, area.selectionStart);
  const gap = !before || before.endsWith("\n\n") ? "" : before.endsWith("\n") ? "\n" : "\n\n";
  insert(`${gap}${text}\n`);
}
