// Comforts for every form. Each form works without them.
import { newNonce } from "./nonce.js";

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
for (const field of document.querySelectorAll("input[type=hidden][name=time_zone]"))
  field.value = zone;
// For a reader with no account.
document.cookie = `zone=${zone}; path=/; max-age=31536000; samesite=lax`;

// The server would drop an oversized request whole, and the typed text with it.
for (const field of document.querySelectorAll("input[data-max-megabytes]")) {
  field.addEventListener("change", () => {
    const isTooLarge = field.files[0]?.size > field.dataset.maxMegabytes * 2 ** 20;
    field.setCustomValidity(isTooLarge ? document.body.dataset.tooLarge : "");
    field.reportValidity();
  });
}

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    document.getElementById(button.dataset.copy).select();
    // navigator.clipboard is absent on plain http.
    if (document.execCommand("copy")) button.textContent = document.body.dataset.copied;
  });
}

// Recipients show only while "chosen characters" is picked.
for (const chosen of document.querySelectorAll("[name=audience][value=chosen]")) {
  const boxes = chosen.form.querySelectorAll("[name=recipients]");
  const group = boxes[0]?.closest("fieldset");
  if (!group) continue;
  const update = () => {
    group.hidden = !chosen.checked;
    // One by one, since htmx still sends the fields of a disabled fieldset.
    for (const box of boxes) box.disabled = !chosen.checked;
  };
  if ([...boxes].some((box) => box.checked)) chosen.checked = true;
  chosen.form.addEventListener("change", update);
  addEventListener("pageshow", update);
  update();
}

// A double click on "Create" must not create two.
const RESUBMIT_AFTER_MS = 3000;
const submittedAt = new WeakMap();
addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  if (event.timeStamp - submittedAt.get(event.target) < RESUBMIT_AFTER_MS) event.preventDefault();
  else submittedAt.set(event.target, event.timeStamp);
});

for (const fallback of document.querySelectorAll("[data-without-script]")) fallback.hidden = true;

// The nonce leaves the browser only with the roll.
addEventListener("submit", ({ submitter, target }) => {
  if (!submitter?.matches("[data-adds-nonce]")) return;
  target.append(
    Object.assign(document.createElement("input"), {
      type: "hidden",
      name: "nonce",
      value: newNonce(),
    })
  );
});

// The composer that led here has had its words saved, so its copy in this browser is spent.
const savedPage = document.querySelector("[data-saved-draft]")?.dataset.savedDraft;
for (const key of savedPage ? Object.keys(localStorage) : []) {
  if (key.endsWith(`:${savedPage}`)) localStorage.removeItem(key);
}

// The composer has drafts of its own.
for (const form of document.querySelectorAll("form[method=post]:not(#composer)")) {
  if (!form.querySelector("textarea:not([readonly])") || !document.getElementById("form-draft"))
    continue;
  import("./form-drafts.js").then(({ protectForm }) => protectForm(form));
}

// "65-" means at most and "15+" at least, and the comparison beside the number says so.
addEventListener("input", ({ target }) => {
  const select = target.id && document.querySelector(`[data-compares="${CSS.escape(target.id)}"]`);
  if (select && /\d\s*[-−–]\s*$|^\s*(<=|≤)/.test(target.value)) select.value = "<=";
  else if (select && /\d\s*\+\s*$|^\s*(>=|≥)/.test(target.value)) select.value = ">=";
  // Choosing a comparison removes the sign that would contradict it.
  const number = target.dataset.compares && document.getElementById(target.dataset.compares);
  if (number) number.value = number.value.replace(/^\s*([<>]=|[≤≥])|[-+−–]\s*$/g, "").trim();
});
