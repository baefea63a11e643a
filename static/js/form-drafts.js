// Drafts for a form with long text: on the server and, until they get there, in this browser.
import { postWithToken, storeLocally } from "./draft-transport.js";

const SAVE_DELAY_MS = 600;
const RETRY_DELAY_MS = 5_000;
const UNSAVED_TYPES = ["file", "password", "hidden"];

const template = document.getElementById("form-draft");
const { url, user, method, ...messages } = template.dataset;

function setValues(form, name, values) {
  for (const field of [...form.elements].filter((each) => each.name === name)) {
    if (["checkbox", "radio"].includes(field.type)) field.checked = values.includes(field.value);
    // A checkbox may have a hidden twin for its unticked value.
    else if (field.type !== "hidden" || field.matches("[data-version]"))
      field.value = values[0] ?? "";
  }
}

function readLocalCopy(storageKey) {
  try {
    return localStorage.getItem(storageKey);
  } catch {
    return null;
  }
}

export function protectForm(form) {
  const areas = [...form.querySelectorAll("textarea:not([readonly])")];
  const key = `${location.pathname}#${areas[0].name}`;
  const storageKey = `form-draft:${user}:${key}`;
  const panel = template.content.firstElementChild.cloneNode(true);
  const [status, discardButton] = panel.children;
  const buttons = [...form.querySelectorAll(".buttons")].at(-1);
  (buttons ?? form.lastElementChild).before(panel);
  form.append(
    Object.assign(document.createElement("input"), {
      type: "hidden",
      name: "form_draft",
      value: key,
    })
  );

  // A page that answers a POST already shows unsent text.
  const changedNames = new Set(
    method === "POST" ? areas.filter((area) => area.value).map((area) => area.name) : []
  );
  let isSaved = true;
  let isLeaving = false;
  let refusal = null;
  let timer = null;
  let saving = Promise.resolve();

  const hasText = () => areas.some((area) => changedNames.has(area.name));

  function serialize() {
    if (!hasText()) return "";
    // With its version, a draft of a text that has changed since is refused, not saved over it.
    const versions = [...form.querySelectorAll("[data-version]")].map((field) => field.name);
    const data = new FormData(form);
    return JSON.stringify([...changedNames, ...versions].map((name) => [name, data.getAll(name)]));
  }

  function showStatus(text, isError = false) {
    status.textContent = text;
    status.className = isError ? "error" : "help";
  }

  /** Returns the response's status, or 0 if the server did not answer. */
  async function saveNow() {
    const values = serialize();
    const result = await postWithToken(form, url, { key, values }).catch(() => null);
    if (!result?.response.ok) {
      refusal = new DOMParser()
        .parseFromString(result?.html ?? "", "text/html")
        .querySelector(".error")?.textContent;
      showStatus(messages.unsaved);
      if (result?.response.status !== 422) scheduleSave(RETRY_DELAY_MS);
    } else if (values === serialize()) {
      isSaved = true;
      storeLocally(storageKey, null);
      if (discardButton.hidden) showStatus(messages.saved);
    }
    return result?.response.status ?? 0;
  }

  // One at a time, so that an old text never lands after a new one.
  function save() {
    clearTimeout(timer);
    timer = null;
    return (saving = saving.then(saveNow));
  }

  function scheduleSave(delay) {
    timer ??= setTimeout(save, delay);
  }

  form.addEventListener("input", ({ target }) => {
    if (!target.name || UNSAVED_TYPES.includes(target.type)) return;
    changedNames.add(target.name);
    if (!hasText()) return;
    isSaved = isLeaving = false;
    storeLocally(storageKey, serialize());
    if (discardButton.hidden) showStatus("");
    scheduleSave(SAVE_DELAY_MS);
  });

  // Saving the draft first also shows whether the form would arrive.
  form.addEventListener("submit", async (event) => {
    if (isLeaving || !hasText()) return;
    event.preventDefault();
    let code = await save();
    if (code === 403) code = await save();
    if (code === 403) return showStatus(refusal ?? messages.loggedOut, true);
    if (code === 0 || code > 500) return showStatus(messages.failed, true);
    // A second click was waiting behind the first.
    if (isLeaving) return;
    isLeaving = true;
    clearTimeout(timer);
    form.requestSubmit(event.submitter);
  });

  discardButton.addEventListener("click", async () => {
    changedNames.clear();
    storeLocally(storageKey, null);
    await save();
    location.reload();
  });
  addEventListener("online", () => isSaved || save());
  document.addEventListener("visibilitychange", () => isSaved || isLeaving || save());
  addEventListener("beforeunload", (event) => {
    if (isLeaving || !hasText()) return;
    event.preventDefault();
    event.returnValue = "";
  });

  async function restore() {
    const localCopy = readLocalCopy(storageKey);
    const values =
      localCopy ?? (await (await fetch(`${url}?${new URLSearchParams({ key })}`)).json()).values;
    const entries = JSON.parse(values || "[]").filter(([name]) => form.elements[name]);
    if (method === "POST") return entries.forEach(([name]) => changedNames.add(name));
    // What has been typed meanwhile stays.
    if (!entries.length || hasText()) return;
    for (const [name, fieldValues] of entries) {
      setValues(form, name, fieldValues);
      changedNames.add(name);
    }
    for (const area of areas.filter((each) => each.value))
      area.closest("details")?.setAttribute("open", "");
    form.dispatchEvent(new Event("change"));
    form.prepend(panel);
    showStatus(messages.restored);
    discardButton.hidden = false;
    if (localCopy) await save();
  }

  restore().catch(() => {});
}
