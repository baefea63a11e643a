// Sends an archive in pieces, each small enough for one request.
const PIECE_BYTES = 8 * 2 ** 20;

const form = document.querySelector("main form");
const sent = document.getElementById("sent");

async function upload(file) {
  let answer = { job: "" };
  for (let offset = 0; offset === 0 || offset < file.size; offset += PIECE_BYTES) {
    sent.value = offset / (file.size || 1);
    const body = new FormData(form);
    body.set("file", file.slice(offset, offset + PIECE_BYTES), file.name);
    body.set("job", answer.job);
    body.set("offset", offset);
    body.set("has_more", offset + PIECE_BYTES < file.size);
    const response = await fetch(location.pathname, {
      method: "POST",
      body,
      headers: { "HX-Request": "true" },
    });
    if (!response.ok)
      throw new DOMParser()
        .parseFromString(await response.text(), "text/html")
        .querySelector(".error");
    answer = await response.json();
  }
  location.assign(answer.page);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!sent.hidden) return;
  sent.hidden = false;
  upload(form.elements.file.files[0]).catch((refusal) => {
    const failure = Object.assign(document.createElement("p"), {
      className: "error",
      textContent: sent.dataset.failed,
    });
    form.querySelector(".error")?.remove();
    form.prepend(refusal instanceof Element ? refusal : failure);
    sent.hidden = true;
  });
});
