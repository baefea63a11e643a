// Where a draft is kept: on the server and, until it gets there, in this browser.
// A scene that has closed loads this alone, to rescue what was typed while it was open.
import { postWithToken, storeLocally } from "./draft-transport.js";

const form = document.querySelector("form[data-draft]");
const prefix = `draft:${form.dataset.writer}:${form.dataset.draft}:`;

let isTypedIn = false;
form.addEventListener("input", () => (isTypedIn = true));

/** Returns the draft's preview. */
export async function send(body) {
  const { response, html } = await postWithToken(form, form.dataset.draft, body);
  if (!response.ok) throw new Error(response.statusText);
  return html;
}

/** With no body, forgets the page's draft. Returns false if the browser refuses. */
export const keepHere = (page, body) => storeLocally(prefix + page, body);

/** Sends what earlier pages could not, and then draws this one again with it. */
async function recover() {
  let hasWords = false;
  for (const [key, body] of Object.entries(localStorage).filter(([key]) =>
    key.startsWith(prefix)
  )) {
    await send(body);
    // Its page may be open still, and have more by now.
    if (localStorage.getItem(key) !== body) continue;
    localStorage.removeItem(key);
    hasWords ||= ["text", "notes"].some((name) => new URLSearchParams(body).get(name));
  }
  if (hasWords && !isTypedIn) location.reload();
}

// What fails stays, for the next page.
recover().catch(() => {});
