"""No page depends on the order in which a database happens to find its rows."""
from difflib import unified_diff

import pytest
from django.db import connection

from games.access.scene_context import SceneContext
from games.actions.campaigns.settings import update_campaign
from games.actions.pictures import add_picture
from games.actions.roster.characters import create_character
from games.web.common import page_cache as kept_pages
from tests.games.routes import ROUTES, build_picture, create_route_objects
from tests.games.writing_steps import edit
from tests.table import build_audience_request, get_text, strip_tokens


@pytest.fixture
def reverse_rows(db):
    if connection.vendor != "sqlite":
        pytest.skip("Only SQLite can be told to")
    yield lambda: connection.cursor().execute("PRAGMA reverse_unordered_selects = ON")
    connection.cursor().execute("PRAGMA reverse_unordered_selects = OFF")


def test_every_page_is_the_same_with_unordered_rows_reversed(table, reverse_rows):
    table.publish()
    update_campaign(table.gm.viewer, tags=["misterio", "espacio"])
    things, player = create_route_objects(table), table.player
    urls = [route.url(things) for route in ROUTES if route.gets]
    post = player.create_post(
        "Uno", to=build_audience_request(table.other_player, player)
    )
    for text in "Dos", "Tres":
        edit(player, post, text)
        create_character(player.viewer, name=text)
        add_picture(SceneContext(player.viewer, table.scene), build_picture())

    def read_pages():
        kept_pages._pages.clear()
        return [
            f"{url} {line}"
            for person in (table.gm, player, table.anonymous)
            for url in urls
            for line in strip_tokens(get_text(person.client.get(url))).splitlines()
        ]

    # The first reading moves bookmarks and marks notices.
    read_pages()
    before = read_pages()
    reverse_rows()
    assert "\n".join(unified_diff(before, read_pages(), n=0)) == ""
