import re
from html import unescape
from xml.etree import ElementTree

import pytest

from games.actions.campaigns.settings import create_campaign, update_campaign
from games.actions.members import membership as members
from games.actions.posts.deleting import delete_post
from games.actions.posts.editing import edit_post
from games.actions.scenes.lifecycle import create_scene, update_scene
from games.selectors.archive.urls import get_chapter_url, get_story_url
from games.web.archive.views import PAGE_SIZE
from tests.games.archive_steps import (
    EVERY_MARK,
    SECRET,
    add_picture_markup,
    download_book,
    join_members,
    order,
    read,
    read_chapter,
    read_public_text,
)
from tests.games.gm_steps import upload
from tests.games.writing_steps import edit, wrap_secret
from tests.table import GM_ONLY

ATOM = {"": "http://www.w3.org/2005/Atom"}


@pytest.fixture(autouse=True)
def published(table):
    table.publish()


def test_browsing_narrows_by_words_system_status_language_and_tag(table):
    update_campaign(table.gm.viewer, pitch="Un *navío* perdido", tags=["Ópera"])
    other = {"system": "nsd20", "status": "finished", "language": "en"}
    user = table.stranger.user
    create_campaign(user, title="Ember", is_public=True, tags=["Noir"], **other)
    create_campaign(user, title="Hidden", is_listed=True, tags=[SECRET], **other)

    def search_titles(**query):
        page = table.anonymous.read_page("archive", **query)
        assert SECRET not in page
        return re.findall(r'<h2><a href="/archive/[^>]*>(\w+)', page)

    assert search_titles() == search_titles(status="nonsense") == ["Ember", "Nebulosa"]
    assert search_titles(q="NAVIO perd") == search_titles(tag="opera") == ["Nebulosa"]
    assert [search_titles(**{name: other[name]}) for name in other] == [["Ember"]] * 3
    assert search_titles(q="hidden") == search_titles(tag="noir", language="es") == []


def test_the_front_page_has_the_cast_and_the_length_of_what_is_public(table):
    table.gm.create_post("palabra " * 440 + "[secreto=Ruan]y otras más[/secreto]")
    table.gm.create_post("Susurro", to=GM_ONLY)
    table.gm.send("publishing", table.campaign.pk, cover=upload())
    page = read(table.anonymous, get_story_url(table.campaign))
    assert "440 words · 2 min" in page and "Hazel" in page
    image = re.search(r'og:image" content="http://[^/]+([^"]+)', page)[1]
    assert table.anonymous.client.get(image)["Content-Type"] == "image/webp"


def test_an_address_outlives_a_change_of_title(table):
    table.gm.create_post("Llueve")
    story = get_story_url(table.campaign)
    scene = get_chapter_url(table.campaign, table.scene)
    update_campaign(table.gm.viewer, title="¡Añil!")
    update_scene(table.gm.viewer, table.scene, title="星", is_closed=False)
    get, moved = table.anonymous.client.get, f"/archive/anil-{table.campaign.pk}/"
    assert get(story).url == moved
    assert get(scene, {"from": 5}).url == f"{moved}{table.scene.pk}/?from=5"
    assert get(f"{story}feed.atom").status_code == 200


def test_next_and_previous_walk_the_whole_story_once(table):
    create_scene(table.gm.viewer, title="Vacía")
    last, count = create_scene(table.gm.viewer, title="Fin"), PAGE_SIZE + 3
    for number in range(count):
        table.gm.create_post(
            f"Línea {number}", scene=last if number == count - 1 else None
        )

    def walk(url, way):
        page = read(table.anonymous, url.partition("?")[0], **query_in(url))
        yield [int(number) for number in re.findall(r"Línea (\d+)", page)]
        if link := re.search(f'href="([^"]+)" rel="{way}"', page):
            path = url.partition("?")[0] if link[1].startswith("?") else ""
            yield from walk(path + unescape(link[1]), way)

    def query_in(url):
        return dict(re.findall(r"\?(\w+)=(\d+)", url))

    first = get_chapter_url(table.campaign, table.scene)
    pages = list(walk(first, "next"))
    assert sum(pages, []) == list(range(count)) and len(pages) == 3
    second = table.scene.items.order_by("position")[PAGE_SIZE].position
    assert list(walk(f"{first}?from={second}", "prev")) == pages[1::-1]


def test_a_page_is_not_sent_again_until_it_changes(table):
    table.gm.create_post("Uno")
    campaign, client = table.campaign, table.anonymous.client
    urls = get_story_url(campaign), get_story_url(campaign, "feed")
    tags = {
        url: client.get(url)["ETag"]
        for url in (*urls, get_chapter_url(campaign, table.scene))
    }

    def get_statuses():
        return {client.get(u, HTTP_IF_NONE_MATCH=tags[u]).status_code for u in tags}

    table.gm.create_post(SECRET, to=GM_ONLY)
    assert get_statuses() == {304}
    table.gm.create_post("Dos")
    assert get_statuses() == {200}


def test_the_feed_is_well_formed_and_leads_to_each_post(table):
    table.gm.create_post(EVERY_MARK + add_picture_markup(table))
    table.player.create_post("Lo último")
    feed = read(table.anonymous, get_story_url(table.campaign, "feed"))
    newest, older = ElementTree.fromstring(feed).findall("entry", ATOM)
    assert newest.find("title", ATOM).text == "El puente: Ruan"
    page = table.anonymous.client.get(newest.find("link", ATOM).get("href"))
    assert "Lo último" in page.content.decode()
    assert 'src="http://127.0.0.1:8000/pictures/' in older.find("summary", ATOM).text


def test_the_sitemap_lists_the_public_story_and_nothing_else(table):
    table.gm.create_post("Llueve")
    create_scene(table.gm.viewer, title="Sin jugar")
    table.create_private_scene(table.player)
    create_campaign(table.stranger.user, title="Privada", is_listed=True)
    sitemap = ElementTree.fromstring(table.gm.read_page("sitemap"))
    paths = [url[0].text.removeprefix("http://127.0.0.1:8000") for url in sitemap]
    campaign = table.campaign
    assert paths == [get_story_url(campaign), get_chapter_url(campaign, table.scene)]


def rewrite(table, post, text=SECRET, **options):
    edit_post(table.gm.viewer, post, text=text, notes="", **options)


WITHDRAWALS = {
    "made private": lambda table, post: table.publish(False),
    "deleted": lambda table, post: delete_post(table.gm.viewer, post),
    "narrowed": lambda table, post: rewrite(table, post, address=GM_ONLY),
    "reworded": lambda table, post: rewrite(table, post, "Nada"),
    "made a passage": lambda table, post: rewrite(
        table, post, f"Nada [secreto=Ruan]{SECRET}[/secreto]"
    ),
    "left out": lambda table, post: table.gm.send(
        "publishing", table.campaign.pk, left_out=table.scene.pk
    ),
}


@pytest.mark.parametrize("how", WITHDRAWALS)
def test_what_is_withdrawn_leaves_every_page_feed_and_book(table, how):
    post, reader = table.gm.create_post(SECRET).post, table.anonymous
    assert (
        SECRET in join_members(download_book(reader))
        and read_public_text(table).count(SECRET) == 2
    )
    job, revision = order(reader), table.gm.viewer.campaign.revision
    WITHDRAWALS[how](table, post)
    assert SECRET not in read_public_text(table)
    assert reader.get("job-file", job.pk).status_code in (404, 410)
    assert table.gm.viewer.campaign.revision != revision


def test_a_scene_left_out_is_the_tables_alone_until_it_is_put_back(table):
    scene = create_scene(table.gm.viewer, title=SECRET)
    roll = table.player.roll_notation(reason=SECRET, scene=scene)
    table.gm.send("publishing", table.campaign.pk, left_out=scene.pk)
    assert SECRET not in read_public_text(table)
    assert table.spectator.can_see(roll) and not table.stranger.can_see(roll)
    table.gm.send("publishing", table.campaign.pk)
    assert SECRET in read_chapter(table, scene)


def test_the_gm_previews_exactly_what_the_public_will_read(table):
    table.player.create_post("Hola [secreto=Hazel]y adiós[/secreto]")
    table.player.roll_notation(to=GM_ONLY)

    def extract_story(page):
        return page.partition('<div class="reader">')[2].partition("</main>")[0]

    public = extract_story(read_chapter(table))
    table.publish(False)
    preview = extract_story(read_chapter(table, person=table.gm))
    assert preview.replace(f"/preview/{table.campaign.pk}/", "/") == public
    assert "Hola" in public
    assert table.player.client.get(get_story_url(table.campaign)).status_code == 404


def test_a_player_is_named_only_while_they_choose_to_be(table):
    table.player.create_post("Hola")

    def is_named():
        places = read_public_text(table), join_members(download_book(table.anonymous))
        (answer,) = {"user_player" in text for text in places}
        return answer

    assert not is_named()
    table.player.send("naming", table.campaign.pk, named="")
    assert is_named() and "user_other_player" not in read_public_text(table)
    table.player.send("naming", table.campaign.pk)
    assert not is_named()


def test_every_change_to_the_members_page_outdates_cached_pages(table):
    gm = table.gm.viewer
    for change in (
        lambda: members.invite(gm, role="player"),
        lambda: members.revoke_invitation(gm, table.invitation.pk),
        lambda: members.declare_absence(gm, away_note="Lejos"),
        lambda: members.choose_naming(gm, is_named=True),
    ):
        before = table.gm.viewer.campaign.revision
        change()
        assert table.gm.viewer.campaign.revision != before


def get_feed_times(table):
    feed = read(table.anonymous, get_story_url(table.campaign, "feed"))
    elements = ElementTree.fromstring(feed).iterfind(".//updated", ATOM)
    return [element.text for element in elements]


def test_a_feed_entry_is_updated_by_a_public_edit_and_not_by_a_secret_one(table):
    item = table.gm.create_post(f"Llueve {wrap_secret('Ruan', 'uno')}")
    original_times = get_feed_times(table)
    edit(table.gm, item, f"Llueve {wrap_secret('Ruan', 'dos')}")
    assert get_feed_times(table) == original_times
    edit(table.gm, item, f"Nieva {wrap_secret('Ruan', 'dos')}")
    feed_time, entry_time = get_feed_times(table)
    assert feed_time == entry_time > original_times[1]


def test_a_long_sitemap_becomes_an_index_that_loses_no_url(table, monkeypatch):
    def list_urls(url):
        root = ElementTree.fromstring(read(table.anonymous, url))
        return [child[0].text for child in root]

    for number in range(4):
        table.gm.create_post(
            "Llueve", scene=create_scene(table.gm.viewer, title=f"{number}")
        )
    expected = list_urls("/sitemap.xml")
    monkeypatch.setattr("games.web.archive.sitemap.MAX_URLS", 2)
    pages = [read(table.anonymous, "/sitemap.xml", page=n) for n in (1, 2, 3)]
    assert re.findall("<loc>(.*?)</loc>", "".join(pages)) == expected
    assert [url[-7:] for url in list_urls("/sitemap.xml")] == [
        f"?page={number}" for number in (1, 2, 3)
    ]
