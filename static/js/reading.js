// Tells the server which items have been on screen. The server moves the bookmark.
const REPORT_DELAY_MS = 400;
const RETRY_DELAY_MS = 5_000;
// A jump to an anchor can leave an item's top a fraction of a pixel above the viewport.
const TOLERANCE_PX = 2;

const scene = document.getElementById("scene");
const badge = document.getElementById("news");
const form = document.getElementById("read-actions");

// An item counts once both its edges have been on screen, so a peeping line does not.
const topsSeen = new Set();
const bottomsSeen = new Set();
const seen = new Set();
// A lit badge may be for this scene as a whole, such as a turn in its fight.
let isReportDue = !badge.hidden;
let isStopped = false;
let timer = null;
let reporting = Promise.resolve();

async function report() {
  clearTimeout(timer);
  timer = null;
  if (!isReportDue || isStopped) return;
  isReportDue = false;
  const body = new URLSearchParams(new FormData(form));
  body.set(
    "positions",
    [...seen].filter((position) => position > Number(scene.dataset.bookmark))
  );
  try {
    const response = await fetch(scene.dataset.seen, { method: "POST", body, keepalive: true });
    if (!response.ok) return;
    const { bookmark, hasUnread, news } = await response.json();
    scene.dataset.bookmark = bookmark;
    badge.hidden = !news;
    document.getElementById("mark-read")?.classList.toggle("invisible", !hasUnread);
  } catch {
    isReportDue = true;
    scheduleReport(RETRY_DELAY_MS);
  }
}

function scheduleReport(delay) {
  timer ??= setTimeout(() => (reporting = reporting.then(report)), delay);
}

const isInViewport = (y) => y >= -TOLERANCE_PX && y <= innerHeight + TOLERANCE_PX;

function recordVisibleItems() {
  if (document.hidden) return;
  // The composer's warning about unseen posts shows them too.
  for (const item of document.querySelectorAll("[data-position]")) {
    const position = Number(item.dataset.position);
    if (seen.has(position) || position <= Number(scene.dataset.bookmark)) continue;
    const { top, bottom } = item.getBoundingClientRect();
    if (isInViewport(top)) topsSeen.add(position);
    if (isInViewport(bottom)) bottomsSeen.add(position);
    if (!topsSeen.has(position) || !bottomsSeen.has(position)) continue;
    seen.add(position);
    isReportDue = true;
    scene.dataset.readTo = Math.max(position, Number(scene.dataset.readTo));
  }
  if (isReportDue) scheduleReport(REPORT_DELAY_MS);
}

function observeViewport() {
  for (const name of ["scroll", "resize"]) addEventListener(name, recordVisibleItems);
  document.addEventListener("visibilitychange", () =>
    document.hidden ? report() : recordVisibleItems()
  );
  addEventListener("pagehide", report);
  const observer = new MutationObserver(() => requestAnimationFrame(recordVisibleItems));
  for (const element of document.querySelectorAll("#items, #composer-status")) {
    observer.observe(element, { childList: true });
  }
  recordVisibleItems();
}

// Only after the browser has jumped to the anchor: the top of the page was never shown.
addEventListener("load", () => requestAnimationFrame(observeViewport));

// A report that arrived after "Mark unread from here" would undo it.
form.addEventListener("submit", (event) => {
  if (isStopped) return;
  isStopped = true;
  event.preventDefault();
  reporting.then(() => setTimeout(() => form.requestSubmit(event.submitter)));
});
