"""The preview holds all that the public gets once the campaign is published."""
import re
from html import unescape
from urllib.parse import urldefrag, urljoin

import pytest
from django.urls import reverse

from games.actions.campaigns.settings import update_campaign
from games.actions.scenes.lifecycle import create_scene
from tests.games.routes import ROUTES, create_route_objects
from tests.games.writing_steps import edit
from tests.table import GM_ONLY, get_text

SECRET = "CASIOPEA"
LINK = re.compile(r'(?:<a\b[^>]*? href="|<img\b[^>]*? src="|<loc>)([^"<]+)')
MARKUP = re.compile(r"<script.*?</script>|<[^>]*>", re.DOTALL)
SITE_PAGES = ["/", "/archive/", "/board/", "/sitemap.xml", "/archive/search/?q=Público"]


def crawl(person, urls, settings, prefix="/"):
    """The body of each page under `prefix` that links lead to, by its URL."""
    pages, pending, visited = {}, list(urls), set()
    while pending:
        url = pending.pop()
        is_excluded = re.search(r"/(accounts|static|rules)/", url)
        if url in visited or is_excluded or not url.startswith(prefix):
            continue
        visited.add(url)
        response = person.client.get(url)
        links = [response["Location"]] if "Location" in response else []
        if response.status_code == 200:
            pages[url] = get_text(response)
            links = map(unescape, LINK.findall(pages[url]))
        for link in links:
            pending.append(
                urldefrag(urljoin(url, link.removeprefix(settings.SITE_URL))).url
            )
    return pages


def extract_words(pages):
    return set(re.findall(r"\w+", " ".join(MARKUP.sub(" ", page) for page in pages)))


@pytest.fixture
def things(table):
    things = create_route_objects(table)
    update_campaign(table.gm.viewer, is_listed=False)
    edit(table.gm, table.gm.create_post(f"Llueve. {SECRET}"), "Llueve.")
    create_scene(table.gm.viewer, title=f"{SECRET} sin jugar")
    whispered = create_scene(table.gm.viewer, title=f"{SECRET} en susurros")
    table.gm.create_post(SECRET, scene=whispered, to=GM_ONLY)
    return things


def test_a_crawl_of_the_public_site_finds_nothing_that_the_preview_lacked(
    table, things, settings
):
    prefix = reverse("preview", args=[table.campaign.pk])
    publishing = table.gm.read_page("publishing", table.campaign.pk)
    (start,) = (link for link in LINK.findall(publishing) if link.startswith(prefix))
    preview = crawl(table.gm, [start], settings, prefix)
    preview = {url.replace(prefix, "/"): body for url, body in preview.items()}
    route_urls = [route.url(things) for route in ROUTES if route.gets]
    unpublished = crawl(table.anonymous, SITE_PAGES + route_urls, settings)
    table.publish()
    public = crawl(table.anonymous, SITE_PAGES + route_urls, settings)

    assert reverse("scene", args=[table.scene.pk]) + "?from=0" in preview
    known_words = extract_words([*preview.values(), *unpublished.values()])
    for url, body in public.items():
        assert SECRET not in body, url
        if url in preview:
            assert extract_words([body]) <= extract_words([preview[url]]), url
        elif url not in unpublished:
            assert extract_words([body]) <= known_words, url
    assert not any(SECRET in body for body in preview.values())


def test_the_public_gets_no_tracker_and_only_a_posts_current_version(table, things):
    table.publish()
    item = table.scene.items.get(post__text="Llueve.")
    assert SECRET in table.spectator.read_page("post-history", item.pk)
    assert SECRET not in table.stranger.read_page("post-history", item.pk)
    map_url = reverse("fight-map", args=[table.scene.pk])
    assert map_url in table.spectator.read_page("scene", table.scene.pk)
    assert map_url not in table.stranger.read_page("scene", table.scene.pk)


def test_a_preview_takes_no_form_and_leaves_no_trace_in_the_public_cache(table, things):
    table.publish()
    scene_path = f"scenes/{table.scene.pk}/"
    page = table.gm.read_page("preview", table.campaign.pk, scene_path)
    assert "End the preview" in page and "<script" not in page
    assert "preview" not in table.anonymous.read_page("scene", table.scene.pk)
    book_path = f"campaigns/{table.campaign.pk}/book/"
    response = table.gm.send("preview", table.campaign.pk, book_path, format="epub")
    assert response.status_code == 403
    assert table.gm.get("preview", table.campaign.pk, "board/")["Location"] == "/board/"
