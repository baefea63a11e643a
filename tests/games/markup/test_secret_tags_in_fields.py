"""Every text field honours a secret tag, or refuses it and keeps the text."""
import re

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from games.models import Post
from tests.games.routes import ROUTES, create_route_objects
from tests.games.writing_steps import edit
from tests.table import get_text

SECRET = "CASIOPEA"
TEXT_FIELD = re.compile(r'<(?:textarea|input type="text")[^>]*? name="([^"]+)"')
WRITE = re.compile(r'(?:INSERT INTO|UPDATE) "(\w+)"')
# Posts honour the tag, and only its writer reads a draft.
TABLES_THAT_KEEP_SECRETS = {"games_post", "games_part", "games_draft"}
COMPOSER_FIELDS = ["alias", "reason", "sheet_reason", "text", "notes"]


def find_tables_with_secret(person, url, data):
    connection.queries_log.clear()
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        response = person.client.post(url, data)
        transaction.set_rollback(True)
    statements = (query["sql"] for query in queries if SECRET in query["sql"])
    return {match[1] for match in map(WRITE.match, statements) if match}, response


def test_no_field_of_any_form_stores_a_secret_tag_as_plain_text(table):
    things, gm, refused, leaks = create_route_objects(table), table.gm, set(), {}
    for route in (route for route in ROUTES if route.data and route.name != "logout"):
        url = route.url(things)
        data = route.data(gm) if callable(route.data) else route.data
        names = TEXT_FIELD.findall(get_text(gm.client.get(url))) or COMPOSER_FIELDS
        # A sheet has a hundred fields of the same few kinds.
        for name in dict.fromkeys(names[:8] + names[-4:]):
            typed = data | {name: f"[secreto]{SECRET}[/secreto]"}
            tables, response = find_tables_with_secret(gm, url, typed)
            if "This field keeps no secrets" in get_text(response):
                refused.add((route.name, name))
            if tables - TABLES_THAT_KEEP_SECRETS:
                leaks[route.name, name] = tables
    assert leaks == {}
    assert refused >= {
        ("scene-roll", "reason"),
        ("scene-check", "sheet_reason"),
        ("scene-post", "alias"),
        ("character-edit", "description"),
        ("scene-new", "title"),
        ("turn", "note"),
    }


@pytest.mark.parametrize("tag", ["secreto", "secrto", "oculto"])
def test_a_refused_description_keeps_its_text(table, tag):
    description = f"Piloto. [{tag}]{SECRET}[/{tag}]"
    response = table.player.send(
        "character-edit", table.player.voice, name="Ruan", description=description
    )
    assert "This field keeps no secrets" in get_text(response)
    assert description in get_text(response)
    assert SECRET not in table.other_player.read_page("character", table.player.voice)


def test_a_stored_post_with_an_unknown_tag_is_still_shown(table):
    item = table.gm.create_post("Hola [secreto=Ruan]y adiós[/secreto]")
    Post.objects.update(text="[size=9]Hola[/size] [secreto=Ruan]y adiós[/secreto]")
    assert "[size=9]Hola[/size]" in table.player.read_page("scene", table.scene.pk)
    edit(table.gm, item, "Hola")
    assert Post.objects.get(pk=item.pk).text == "Hola"
