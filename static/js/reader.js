// The reading mode: it remembers the place and the switches, and follows a running scene.
import { follow } from "./socket.js";

function remember(key, value) {
  try {
    if (value !== undefined) localStorage.setItem(key, value);
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

const resume = document.getElementById("resume");
const place = resume && remember(`place:${resume.dataset.story}`);
if (place) Object.assign(resume, { href: place, hidden: false });

for (const box of document.querySelectorAll(".reader > input")) {
  box.checked = remember(box.id) === "true";
  box.addEventListener("change", () => remember(box.id, box.checked));
}

const story = document.getElementById("story");

function keepPlace() {
  const reading = [...story.querySelectorAll(".told")].find(
    (post) => post.getBoundingClientRect().bottom > 40
  );
  if (reading) remember(`place:${story.dataset.story}`, `${story.dataset.address}#${reading.id}`);
}

if (story) {
  let timer;
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(keepPlace, 200);
  });
  addEventListener("pagehide", keepPlace);
  keepPlace();
}

if (story?.dataset.socket) {
  let shown = story.innerHTML;
  const catchUp = follow(story, {
    address: () => story.dataset.address,
    onPage(html) {
      const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("story");
      if (fresh.innerHTML === shown) return;
      shown = fresh.innerHTML;
      story.replaceChildren(...fresh.childNodes);
    },
    onFrame: () => catchUp(),
    onState: (state) => state === "gone" && story.replaceChildren(),
  });
}
