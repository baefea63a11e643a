// Asks the server what a form's fields come to, so that no rule is written twice.

const PAUSE_MS = 150;

/** Returns a function that sends the form to `url` and replaces its `selector` parts. */
export function redrawer(form, url, selector, afterwards = () => {}) {
  let latest = 0;

  async function redraw(turn) {
    if (turn !== latest) return;
    const body = new URLSearchParams(new FormData(form));
    const response = await fetch(url, { method: "POST", body, headers: { "HX-Request": "true" } });
    const html = await response.text();
    // An answer to an older state would undo what has been typed since.
    if (turn !== latest || !response.ok) return;
    const focused = document.activeElement;
    for (const fresh of new DOMParser()
      .parseFromString(html, "text/html")
      .querySelectorAll(selector)) {
      const current = document.getElementById(fresh.id);
      const isTypedIn = current?.contains(focused) && focused.type === "text";
      if (!current || isTypedIn) continue;
      // What was unfolded must not snap shut under the finger.
      if (current.querySelector("details[open]"))
        fresh.querySelector("details")?.setAttribute("open", "");
      if (!current.isEqualNode(fresh)) current.replaceWith(fresh);
    }
    if (!focused.isConnected) document.getElementById(focused.id)?.focus({ preventScroll: true });
    afterwards();
  }

  return (event) => {
    const turn = ++latest;
    const pause = event?.target.type === "text" ? PAUSE_MS : 0;
    setTimeout(() => redraw(turn).catch(() => {}), pause);
  };
}
