import re
from datetime import datetime, timezone

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from games.access.viewer import GM_KEY
from games.actions.campaigns.settings import create_campaign
from games.actions.posts.creating import create_post
from games.actions.posts.deleting import delete_post, restore_post
from games.actions.scenes.lifecycle import create_scene
from games.models.timeline import Item
from games.selectors.search import PAGE_SIZE
from tests.games.writing_steps import edit, wrap_secret
from tests.table import GM_ONLY


def extract_snippets(page):
    found = re.findall(r'<p class="snippet">(.*?)</p>', page)
    return [re.sub("</?mark>", "*", snippet) for snippet in found]


def find(person, q, **filters):
    return extract_snippets(
        person.read_page("search", person.table.campaign.pk, q=q, **filters)
    )


@pytest.mark.parametrize(
    "query, found",
    [
        ("CANON", ["El *cañón* de la nave &lt;b&gt;"]),
        ("náve el", ["*El* cañón de la *nave* &lt;b&gt;"]),
        ('"de la nave"', ["El cañón *de la nave* &lt;b&gt;"]),
        ("«de la»", ["El cañón *de la* nave &lt;b&gt;"]),
        ('"nave la"', []),
        ("nave OR faro", []),
        ("strong", []),
    ],
)
def test_words_and_phrases_are_found_whatever_their_case_and_accents(
    table, query, found
):
    table.player.create_post("El cañón de **la** nave <b>")
    assert find(table.spectator, query) == found


def test_a_snippet_is_the_stretch_around_the_match(table):
    table.player.create_post("antes " * 100 + "cancio\u0301n " + "luego " * 100)
    (snippet,) = find(table.gm, "cancion")
    assert re.fullmatch(r"…(antes ){5,20}\*canción\* luego .{50,200}…", snippet)


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.sampled_from([*"\"'*:-^()&|!\\\0 a", "NEAR", " NOT "]) | st.text(max_size=3)
    ).map("".join)
)
def test_any_text_is_a_query(table, query):
    assert 'class="error"' not in table.gm.read_page(
        "search", table.campaign.pk, q=query
    )


def test_filters_by_character_scene_and_the_readers_day(table):
    ruan = table.player
    ruan.user.time_zone = "Asia/Tokyo"
    ruan.user.save()
    late = datetime(2022, 5, 1, 20, tzinfo=timezone.utc)
    Item.objects.filter(pk=ruan.create_post("Faro uno").pk).update(created_at=late)
    table.gm.create_post("Faro dos", scene=table.talk)
    assert find(ruan, "faro") == ["*Faro* dos", "*Faro* uno"]
    assert find(ruan, "faro", character=ruan.voice) == ["*Faro* uno"]
    assert find(ruan, "faro", scene=table.talk.pk) == ["*Faro* dos"]
    assert find(ruan, "faro", since="2022-05-02", until="2022-05-02") == ["*Faro* uno"]
    assert find(ruan, "faro", until="2022-05-01") == []


def test_the_index_follows_edits_and_deletions(table):
    item = table.player.create_post(f"Uno {wrap_secret('', 'viejo')}")
    edit(table.player, item, "Dos", notes="Tres")
    hits = [len(find(table.gm, word)) for word in ("uno", "viejo", "dos", "tres")]
    assert hits == [0, 0, 1, 1]
    delete_post(table.gm.viewer, item.post)
    assert find(table.gm, "dos") == []
    restore_post(table.gm.viewer, item.post)
    assert len(find(table.gm, "dos")) == 1


def test_a_passage_gives_an_outsider_no_hit_and_no_gap(table):
    table.gm.create_post(f"Luz {wrap_secret('Ruan')} roja")
    assert len(find(table.player, "casiopea")) == 1
    assert find(table.other_player, "casiopea") == []
    assert find(table.other_player, '"luz roja"') == ["*Luz roja*"]


def test_secrets_take_no_place_among_an_outsiders_pages(table):
    for _ in range(PAGE_SIZE):
        table.player.create_post("Faro")
    table.player.create_post("Faro", to=GM_ONLY)
    assert len(find(table.gm, "faro", page=2)) == 1
    page = table.other_player.read_page("search", table.campaign.pk, q="faro")
    assert len(extract_snippets(page)) == PAGE_SIZE and "page=2" not in page


def test_the_archive_holds_only_what_the_public_reads(table):
    other = create_campaign(table.gm.user, title="Privada")
    create_post(other, create_scene(other, title="A"), voice=GM_KEY, text="Faro ajeno")
    table.gm.create_post(f"Faro {wrap_secret('Ruan', 'faro')}")
    table.gm.create_post("Faro", scene=table.talk)
    assert extract_snippets(table.gm.read_page("archive-search", q="faro")) == []
    table.publish()
    assert extract_snippets(table.gm.read_page("archive-search", q="faro")) == [
        "*Faro*"
    ]
    assert find(table.gm, "ajeno") == []
