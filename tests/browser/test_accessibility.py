from pathlib import Path

import pytest

from tests.browser.writing_steps import PHONE, post_narration, shared_site

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
COLOURS = "red orange yellow green cyan blue purple pink grey".split()
INKS = " ".join(f"[color={colour}]{colour}[/color]" for colour in COLOURS)
EVERY_MARKUP = f"""# Faro
@Iria {INKS} [[1d20]] https://a.example
[quote=Iria]Cita[/quote] [ooc]{INKS}[/ooc] [secreto=Iria]{INKS} [[1d6]][/secreto]
[spoiler]Oculto[/spoiler]"""
AUDIT = """async () => {
  const found = [];
  for (const theme of ["light", "dark"]) {
    document.documentElement.dataset.theme = theme;
    const options = { resultTypes: ["violations"], preload: false };
    // Only colours differ between the themes.
    if (theme === "dark") options.runOnly = ["color-contrast"];
    for (const { id, impact, nodes } of (await axe.run(options)).violations) {
      if (["serious", "critical"].includes(impact))
        found.push(`${location.pathname} ${theme} ${id} ${nodes[0].html}`);
    }
  }
  return found;
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    yield from shared_site(tmp_path_factory)


def find_faults(page):
    page.evaluate(AXE.read_text(encoding="utf-8"))
    return page.evaluate(AUDIT)


def find_faults_at(page, paths):
    found = []
    for path in paths:
        assert page.goto(path).ok, path
        found += find_faults(page)
    return found


def list_links(page, selector):
    found = page.eval_on_selector_all(selector, "all => all.map(a => a.pathname)")
    assert found, selector
    return list(dict.fromkeys(found))


def test_a_visitors_pages(site, open_page):
    paths = "/ /board/ /archive/ /archive/search/?q=faro /accounts/login/".split()
    paths += ["/accounts/signup/", "/rules/hipernova/", "/rules/nsd20/", site.campaign]
    assert find_faults_at(open_page(), paths) == []


def test_a_players_pages_on_a_phone(site, open_page):
    post_narration(site, site.scene, EVERY_MARKUP)
    page = open_page("demo-iria", viewport=PHONE)
    paths = ["/", "/notices/", "/notices/mail/", "/accounts/"]
    paths += [f"{site.campaign}search/?q=faro", *list_links(page, "#followed a")]
    page.goto(site.scene)
    page.fill("#text", EVERY_MARKUP)
    page.check("[value=chosen]")
    page.click("#dice-fields summary")
    page.click("#send")
    page.wait_for_selector("#composer-status .error")
    assert find_faults(page) + find_faults_at(page, paths) == []


def test_a_gms_pages(site, open_page):
    page = open_page("demo-dj")
    paths = [site.scene, f"{site.scene}call/", f"{site.scene}cast/"]
    for campaign in list_links(page, ".card h2 a"):
        page.goto(campaign)
        paths += list_links(page, "main a[href$='/sheet/']")[:1]
        paths += [f"{paths[-1]}edit/", f"{campaign}gm/"]
    paths += list_links(page, ".campaign-bar a")
    assert find_faults_at(page, dict.fromkeys(paths)) == []
