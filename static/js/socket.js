// Keeps a page current: frames for speed, and catching up over HTTP for truth.
const HEARTBEAT_MS = 60_000;
const LONGEST_RETRY_MS = 10_000;
const CATCH_UP_TIMEOUT_MS = 20_000;

/**
 * Follows `element.dataset.socket`, and returns a function that catches up.
 * `onState` hears "live", "offline", or "gone" when the page may no longer be read.
 */
export function follow(element, { address, onPage, onFrame = () => {}, onState = () => {} }) {
  let socket = null;
  let retries = 0;
  let retryTimer;
  let catchingUp = null;
  let isOvertaken = false;
  let isGone = false;

  async function fetchPage() {
    const abort = new AbortController();
    setTimeout(() => abort.abort(), CATCH_UP_TIMEOUT_MS);
    const response = await fetch(address(), { signal: abort.signal });
    const html = await response.text();
    if ([403, 404].includes(response.status)) {
      isGone = true;
      onState("gone");
    } else if (response.ok && !isOvertaken) {
      if (isGone) onState("live");
      isGone = false;
      onPage(html);
    }
  }

  function catchUp() {
    // An answer that is on its way may be older than what has happened since.
    isOvertaken = true;
    catchingUp ??= (async () => {
      while (isOvertaken) {
        isOvertaken = false;
        // A failure heals at the next connection, focus or heartbeat.
        await fetchPage().catch(() => {});
      }
      catchingUp = null;
    })();
    return catchingUp;
  }

  function connect() {
    if (socket) return;
    clearTimeout(retryTimer);
    socket = new WebSocket(location.origin.replace("http", "ws") + element.dataset.socket);
    socket.onopen = () => {
      retries = 0;
      element.dataset.live = "on";
      if (!isGone) onState("live");
      catchUp();
    };
    socket.onmessage = (message) => {
      const frame = JSON.parse(message.data);
      if ("news" in frame) document.getElementById("news").hidden = !frame.news;
      if (frame.refresh || ("news" in frame && element.dataset.socket.startsWith("/notices/")))
        catchUp();
      if (!frame.id) return;
      isOvertaken = true;
      onFrame(frame);
    };
    // Whatever the code: Daphne ends every socket after a day with a normal 1000.
    socket.onclose = () => {
      socket = null;
      element.dataset.live = "off";
      if (isGone) return;
      if (retries >= 2) onState("offline");
      // A refused socket does not say why. The catch-up does.
      if (retries > 0) catchUp();
      const wait = Math.min(LONGEST_RETRY_MS, 250 * 2 ** retries++);
      retryTimer = setTimeout(connect, wait * (0.5 + Math.random() / 2));
    };
  }

  function wake() {
    if (document.hidden) return;
    connect();
    catchUp();
  }

  for (const name of ["focus", "online"]) addEventListener(name, wake);
  addEventListener("pageshow", (event) => event.persisted && wake());
  document.addEventListener("visibilitychange", wake);
  setInterval(wake, HEARTBEAT_MS);
  connect();
  return catchUp;
}
