// Saves the composer as it is typed in.
import { keepHere, send } from "./draft-store.js";
import { newNonce } from "./nonce.js";

const PAUSE_MS = 600;
const LONGEST_UNSAVED_MS = 5_000;
const RETRY_MS = 5_000;
const FIELDS = [
  "text",
  "notes",
  "voice",
  "alias",
  "audience",
  "recipients",
  "seen",
  "read_to",
  "draft_base",
  "draft_page",
];

const form = document.getElementById("composer");
const status = document.getElementById("draft-status");
const page = Object.assign(document.createElement("input"), {
  type: "hidden",
  name: "draft_page",
  value: newNonce(),
});
form.append(page);

let timer = null;
let isSaved = true;
let lastTry = Date.now();
let saving = Promise.resolve();
let isKeptHere = true;

export const couldBeLost = () => !isSaved && !isKeptHere;

const typed = () =>
  new URLSearchParams([...new FormData(form)].filter(([name]) => FIELDS.includes(name))).toString();

async function saveNow() {
  const body = typed();
  lastTry = Date.now();
  try {
    const preview = await send(body);
    if (body !== typed()) return saveAfter(PAUSE_MS);
    keepHere(page.value, null);
    isSaved = true;
    document.getElementById("live-preview").innerHTML = preview;
    status.textContent = form.elements.text.value.trim() ? status.dataset.saved : "";
  } catch {
    status.textContent = status.dataset.unsaved;
    saveAfter(RETRY_MS);
  }
}

// One at a time, so that an old text never lands after a new one.
function saveAfter(wait) {
  clearTimeout(timer);
  timer = setTimeout(() => (saving = saving.then(saveNow)), wait);
}

export function changed() {
  isKeptHere = keepHere(page.value, typed());
  if (isSaved) lastTry = Date.now();
  isSaved = false;
  if (status.textContent === status.dataset.saved) status.textContent = "";
  saveAfter(Date.now() - lastTry > LONGEST_UNSAVED_MS ? 0 : PAUSE_MS);
}

form.addEventListener("input", ({ target }) => FIELDS.includes(target.name) && changed());
addEventListener("online", () => isSaved || saveAfter(0));
// A phone freezes the page soon after its screen is locked.
document.addEventListener("visibilitychange", () => isSaved || saveAfter(0));
