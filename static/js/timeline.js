// Changes the items on a scene's page without moving what the reader is looking at.

const timeline = document.getElementById("timeline");
const items = document.getElementById("items");
const arrived = document.getElementById("arrived");

const positionOf = (item) => Number(item.dataset.position);

function isOnScreen(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content.firstElementChild;
}

function keepingPlace(change) {
  const composer = document.getElementById("composer");
  const isTyping = composer?.contains(document.activeElement) && isOnScreen(composer);
  const anchors = (
    isTyping ? [composer] : [...items.children, document.getElementById("tracker"), composer]
  )
    .filter((element) => element && isOnScreen(element))
    .map((element) => [element.id, element.getBoundingClientRect().top]);
  change();
  for (const [id, top] of anchors) {
    const anchor = document.getElementById(id);
    if (anchor) return scrollBy(0, anchor.getBoundingClientRect().top - top);
  }
}

const whenSeen = new IntersectionObserver((sightings) => {
  if (sightings.some((sighting) => sighting.isIntersecting)) {
    arrived.hidden = true;
    whenSeen.disconnect();
  }
});
arrived.addEventListener("click", () => (arrived.hidden = true));

function announce(item) {
  if (!item || isOnScreen(item) || !arrived.hidden) return;
  arrived.href = `#${item.id}`;
  arrived.hidden = false;
  whenSeen.observe(item);
}

/** Add or replace an element. Returns true if it is new to the page. */
function put(fresh) {
  const current = document.getElementById(fresh.id);
  if (!current) {
    const next = [...items.children].find((item) => positionOf(item) > positionOf(fresh));
    items.insertBefore(fresh, next ?? null);
  } else if (!current.isEqualNode(fresh)) {
    for (const box of fresh.querySelectorAll("[name=narrates]")) {
      box.checked = document.getElementById(box.id)?.checked ?? box.checked;
    }
    current.replaceWith(fresh);
  }
  return !current;
}

/** The stretch of the scene that this page shows, as a query string. */
export function cursor() {
  return new URLSearchParams({ from: timeline.dataset.start, before: timeline.dataset.end });
}

export const showsLatest = () => !timeline.dataset.end;

export function applyFrame({ id, html }) {
  if (!html) return keepingPlace(() => document.getElementById(`i-${id}`)?.remove());
  const item = parse(html);
  const { start, end } = timeline.dataset;
  if (positionOf(item) < Number(start) || (end && positionOf(item) >= Number(end))) return;
  let isNew;
  keepingPlace(() => (isNew = put(item)));
  if (isNew) announce(item);
}

/** Make the page equal to the server's timeline for the same stretch. */
export function applyTimeline(html) {
  const fresh = parse(html);
  const freshItems = [...fresh.querySelector("#items").children];
  const ids = new Set(freshItems.map((item) => item.id));
  let added;
  keepingPlace(() => {
    const { start, end, fingerprint } = fresh.dataset;
    Object.assign(timeline.dataset, { start, end });
    document.getElementById("changed").hidden = fingerprint === timeline.dataset.fingerprint;
    for (const item of [...items.children]) if (!ids.has(item.id)) item.remove();
    fresh.querySelectorAll("#older, #newer, #tracker").forEach(put);
    added = freshItems.filter(put);
  });
  announce(added[0]);
}

export function clear() {
  keepingPlace(() => items.replaceChildren());
}
