// The Verify button: downloads the log, checks it here, and keeps a receipt.
import { BadEntry, receiptOf, sealedSince, verify } from "./chain.js";

const button = document.getElementById("verify");
const verdict = document.getElementById("verdict");
const messages = JSON.parse(document.getElementById("verify-messages").textContent);

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function say(name, values = {}, className = "help") {
  const textContent = messages[name].replace(/{(\w+)}/g, (match, key) => values[key]);
  return element("p", { className, textContent });
}

// A receipt is kept under entry 0's hash, which follows a log to another address, and
// under the address, which catches a log that was replaced from entry 0 on.
const receiptKeys = (entries) =>
  [entries[0].hash, button.dataset.log].map((key) => `receipt:${key}`);

function earlierReceipts(entries) {
  try {
    return receiptKeys(entries)
      .map((key) => JSON.parse(localStorage.getItem(key)))
      .filter(Boolean);
  } catch {
    return [];
  }
}

function keep(entries, receipt) {
  try {
    for (const key of receiptKeys(entries)) localStorage.setItem(key, JSON.stringify(receipt));
    return say("kept", receipt);
  } catch {
    return say("notKept");
  }
}

function facesOf(entries) {
  const lines = entries
    .filter(({ body }) => body?.dice.length)
    .map(({ seq, body }) => {
      const faces = body.dice.map(([sides, face]) => `d${sides}=${face}`);
      return [seq, body.declared, faces.join(" ")].filter(Boolean).join(" · ");
    });
  const details = element("details");
  details.append(
    element("summary", { textContent: messages.faces }),
    element("pre", { textContent: lines.join("\n"), tabIndex: 0 })
  );
  return details;
}

function* report(text) {
  const entries = verify(text);
  const earlier = earlierReceipts(entries);
  const [newlySealed = []] = earlier.map((receipt) => sealedSince(entries, receipt));
  const resumed = entries.filter(({ body }) => body?.kind === "resumed").map(({ seq }) => seq);
  const receipt = receiptOf(entries);
  yield say("valid", { count: entries.length, sealed: receipt.sealed.length }, "notice success");
  if (earlier.length) yield say("grew", earlier[0]);
  if (newlySealed.length) yield say("sealedSince", { list: newlySealed.join(", ") });
  if (resumed.length) yield say("resumed", { list: resumed.join(", ") });
  yield keep(entries, receipt);
  yield facesOf(entries);
}

button.hidden = false;
button.addEventListener("click", async () => {
  verdict.replaceChildren(say("working"));
  try {
    const response = await fetch(button.dataset.log, { cache: "no-store" });
    if (!response.ok) throw new Error(response.statusText);
    verdict.replaceChildren(...report(await response.text()));
  } catch (error) {
    const [name, values] =
      error instanceof BadEntry
        ? ["invalid", { seq: error.seq, fault: messages[error.fault] }]
        : ["unreachable", {}];
    verdict.replaceChildren(say(name, values, "error"));
  }
});
