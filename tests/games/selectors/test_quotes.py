import re

from django.urls import reverse

from games.actions.roster.characters import create_character, update_character
from games.actions.scenes.lifecycle import set_scene_characters
from games.models.dice import Roll
from games.models.scenes import Grant
from tests.games.writing_steps import (
    compose,
    get_composer_text,
    get_html,
    read_by,
    wrap_secret,
)
from tests.table import GM_ONLY, build_audience_request, get_text


def read_reply_page(person, item):
    return get_text(
        person.client.get(reverse("post-quote", args=[item.pk]), follow=True)
    )


def get_quote(person, item):
    return get_composer_text(read_reply_page(person, item))


def get_ticked(person, item):
    pattern = r'name="(?:audience|recipients)" value="(\w+)" checked'
    return re.findall(pattern, read_reply_page(person, item))


def test_a_quote_holds_only_what_the_quoter_reads(table):
    item = table.gm.create_post(f"*Llueve* {wrap_secret('Ruan')} mucho")
    assert (
        get_quote(table.other_player, item)
        == "[quote=Narrator]*Llueve* mucho[/quote]\n"
    )
    assert get_ticked(table.other_player, item) == ["everyone"]


def test_a_quoted_passage_stays_secret_in_an_open_reply(table):
    item = table.gm.create_post(f"Llueve {wrap_secret('Ruan')}")
    reply = table.player.create_post(f"{get_quote(table.player, item)}Vale")
    assert "CASIOPEA" in read_by(table.player, reply)
    assert read_by(table.other_player, reply) == "Narrator\nLlueve\nVale"


def test_a_quote_of_nothing_but_a_passage_leaves_no_empty_box(table):
    item = table.gm.create_post(wrap_secret("Ruan"))
    reply = table.player.create_post(f"{get_quote(table.player, item)}Vale")
    assert get_html(table.other_player, reply) == "<p>Vale</p>\n"


def test_a_reply_to_a_whisper_starts_as_a_whisper(table):
    ruan, hazel = table.player, table.other_player
    assert get_ticked(
        hazel, ruan.create_post("Psst", to=build_audience_request(hazel))
    ) == [
        "chosen",
        ruan.voice,
    ]
    assert get_ticked(table.gm, ruan.create_post("Psst", to=GM_ONLY)) == [
        "chosen",
        ruan.voice,
    ]
    assert get_ticked(
        ruan, table.gm.create_post("Psst", to=build_audience_request(ruan))
    ) == ["gm"]
    assert get_ticked(
        ruan, table.gm.create_post(wrap_secret("Ruan") + wrap_secret("Hazel"))
    ) == ["gm"]


def test_a_quote_joins_the_draft_and_does_not_widen_it(table):
    item = table.other_player.create_post(
        "Psst", to=build_audience_request(table.player)
    )
    compose(table.player, "draft", text="La traiciono", audience="gm")
    assert (
        get_quote(table.player, item) == "La traiciono\n\n[quote=Hazel]Psst[/quote]\n"
    )
    assert get_ticked(table.player, item) == ["gm"]


def test_a_quoted_roll_is_words(table):
    item = table.player.create_post("[[1d20]]")
    reply = table.other_player.create_post(get_quote(table.other_player, item))
    assert f"({read_by(table.gm, item)})" in read_by(table.gm, reply)
    assert Roll.objects.count() == 1


def test_an_id_in_the_address_quotes_nothing_unseen(table):
    item = table.player.create_post("CASIOPEA", to=GM_ONLY)
    page = table.other_player.read_page("scene", table.scene.pk, quote=item.pk)
    assert get_composer_text(page) == ""


def test_a_quoted_passage_leaves_no_mark_and_keeps_its_author(table):
    source = f"Le paso el vaso {wrap_secret('Ruan', 'envenenado')} al capitán."
    item = table.other_player.create_post(source)
    reply = table.player.create_post(get_quote(table.player, item))
    plain = table.gm.create_post("[quote=Hazel]Le paso el vaso al capitán.[/quote]")
    assert get_html(table.spectator, reply) == get_html(table.spectator, plain)
    assert "envenenado" in read_by(table.other_player, reply)


def test_a_quoted_passage_does_not_notify_its_mentions_again(table):
    item = table.gm.create_post(f"Llueve {wrap_secret('Ruan, Hazel', '@Hazel')}")
    reply = table.player.create_post(get_quote(table.player, item))
    assert not reply.notices.filter(kind="mention").exists()
    own = table.player.create_post(
        get_quote(table.player, item) + wrap_secret("Hazel", "@Hazel")
    )
    assert own.notices.filter(kind="mention").count() == 1


def test_a_passage_can_be_quoted_after_its_reader_is_renamed(table):
    item = table.gm.create_post(f"Llueve {wrap_secret('Ruan, Hazel')}")
    update_character(
        table.gm.viewer, table.other_player.campaign_character, name="Ana y Bea"
    )
    bea = create_character(table.co_gm.viewer, name="Bea")
    reply = table.player.create_post(get_quote(table.player, item))
    assert "CASIOPEA" in read_by(table.other_player, reply)
    assert not Grant.objects.filter(key=bea.pk).exists()


def test_after_a_party_rejoins_its_posts_are_labelled_and_quoted_privately(table):
    scene = table.create_private_scene(table.player)
    label = "Only for those who were there"
    item = table.gm.create_post("CASIOPEA", scene=scene)
    assert label not in table.player.read_page("scene", scene.pk)
    assert get_ticked(table.gm, item) == ["everyone"]
    set_scene_characters(table.gm.viewer, scene, cast=None)
    assert label in table.player.read_page("scene", scene.pk)
    assert get_ticked(table.player, item) == ["gm"]
    assert get_ticked(table.gm, item) == ["chosen", table.player.voice]
