// Buttons with no form of their own act without leaving the page, and a draft survives.
import { newNonce } from "./nonce.js";

const DOUBLE_PRESS_MS = 500;

export function pressInPlace(afterwards) {
  const form = document.getElementById("item-actions");
  const refusal = document.getElementById("refusal");
  let pressedAt = -Infinity;
  refusal?.addEventListener("click", () => (refusal.hidden = true));
  addEventListener("click", (event) => {
    // By a double click's second half, the next combatant's button may be under it.
    const isSecondHalf = event.detail > 1 && event.timeStamp - pressedAt < DOUBLE_PRESS_MS;
    if (isSecondHalf && event.target.form === form) event.preventDefault();
  });
  form?.addEventListener("submit", async (event) => {
    const button = event.submitter;
    if (!button) return;
    event.preventDefault();
    pressedAt = event.timeStamp;
    const body = new URLSearchParams(new FormData(form));
    body.set("nonce", newNonce());
    if (button.name) body.set(button.name, button.value);
    const request = { method: "POST", body, redirect: "manual", headers: { "HX-Request": "true" } };
    const response = await fetch(button.formAction, request).catch(() => null);
    refusal.hidden = response?.type === "opaqueredirect";
    if (!refusal.hidden) {
      const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
      const failure = Object.assign(document.createElement("p"), {
        className: "error",
        textContent: form.dataset.failed,
      });
      refusal.replaceChildren(page.querySelector(".error") ?? failure);
    }
    afterwards();
  });
}
