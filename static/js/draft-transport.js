/**
 * Posts `body` to `url` with the CSRF token of `form`, and returns `{ response, html }`.
 * After a login in another tab, the refusal brings the new token, which `form` takes.
 */
export async function postWithToken(form, url, body) {
  const token = form.elements.csrfmiddlewaretoken;
  const headers = { "HX-Request": "true", "X-CSRFToken": token.value };
  const response = await fetch(url, { method: "POST", body: new URLSearchParams(body), headers });
  const html = await response.text();
  if (response.status === 403) {
    const fresh = new DOMParser()
      .parseFromString(html, "text/html")
      .querySelector("[name=csrfmiddlewaretoken]");
    if (fresh) token.value = fresh.value;
  }
  return { response, html };
}

/** With no `value`, removes `key`. Returns false if the browser refuses. */
export function storeLocally(key, value) {
  try {
    if (value) localStorage.setItem(key, value);
    else localStorage.removeItem(key);
    return true;
  } catch {
    return false;
  }
}
