// Uploads a picture that is chosen, pasted or dropped, and puts its markup into the text.
import { ask, onItsOwnLine, refuse } from "./inserting.js";
import { area } from "./toolbar.js";

const MAX_BYTES = 10 * 2 ** 20;

const form = area.form;
const chooser = document.getElementById("picture");
const status = document.getElementById("draft-status");

async function upload(files) {
  document.getElementById("picture-error")?.remove();
  for (const file of files) {
    if (file.size > MAX_BYTES) return refuse(document.body.dataset.tooLarge);
    const body = new FormData();
    body.set("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
    body.set("picture", file);
    status.textContent = status.dataset.uploading;
    const response = await ask(chooser.dataset.url, { method: "POST", body });
    if (!response) continue;
    status.textContent = "";
    onItsOwnLine(await response.text());
  }
}

chooser.removeAttribute("name");
document.getElementById("add-picture").addEventListener("click", () => chooser.click());
chooser.addEventListener("change", () =>
  upload([...chooser.files]).then(() => (chooser.value = ""))
);
for (const name of ["paste", "drop"]) {
  area.addEventListener(name, (event) => {
    const data = event.clipboardData ?? event.dataTransfer;
    // A word processor copies a picture of the text along with it.
    if (!data.files.length || (name === "paste" && data.getData("text/plain").trim())) return;
    event.preventDefault();
    upload([...data.files]);
  });
}
