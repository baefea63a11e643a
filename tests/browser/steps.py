def press(page, label):
    page.click(f'main :is(a, button, summary, label):text-is("{label}"):visible')


def watch(page, path):
    page.goto(path)
    wait_until_live(page)


def wait_until_live(page):
    page.wait_for_selector("#scene[data-live=on]")


def get_item(page, text):
    return page.locator(f'#items > article:has-text("{text}")')


def write(page, text):
    page.fill("#text", text)
    send(page)
    get_item(page, text).wait_for()


def send(page):
    """Twice, if the first press only shows posts that had not come into view."""
    with page.expect_response("**/post/") as answer:
        page.click("#send")
    if answer.value.status == 422:
        page.wait_for_selector("#composer-status:not(.htmx-settling) .preview")
        # Or the page would take the second press for a double click.
        page.dispatch_event("#composer", "input")
        page.click("#send")


def roll(page, reason, dice="1d20", audience=""):
    if page.get_attribute("#dice-fields", "open") is None:
        press(page, "Dados")
    page.fill("#reason", reason)
    page.fill("#dice", dice)
    page.select_option("#roll_audience", audience)
    with page.expect_response("**/roll/"):
        page.click("#roll")


def get_verdict(page):
    page.click("#verify")
    return page.inner_text("#verdict :is(.success, .error)")


def matches_fresh_page(page):
    return page.evaluate(
        """async () => {
          const html = await (await fetch(location.pathname)).text();
          const fresh = new DOMParser().parseFromString(html, "text/html");
          const timeline = document.getElementById("timeline");
          return fresh.getElementById("timeline").isEqualNode(timeline);
        }"""
    )
