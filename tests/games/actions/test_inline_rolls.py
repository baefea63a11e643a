import re

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from games.actions.posts.deleting import delete_post
from games.markup.inline_rolls import MAX_ROLLS
from games.models.dice import Entry, Roll
from tests.games.routes import OWNER, TABLE
from tests.games.writing_steps import (
    compose,
    edit,
    get_composer_text,
    get_html,
    read_by,
    wrap_secret,
)
from tests.table import get_text


def get_results(person, item):
    return re.findall(r'class="inline-roll"[^>]*>([^<]*)', get_html(person, item))


def test_rolls_show_in_the_text_and_share_a_card_in_the_log(table):
    item = table.player.create_post("Ataco [[1d20+100]]", notes="Daño [[1d6]]")
    attack, damage = (
        int(r.split(" = ")[1]) for r in get_results(table.spectator, item)
    )
    assert 101 <= attack <= 120 and 1 <= damage <= 6
    card = Roll.objects.get().item
    assert card.position > item.position and table.get_readers(card) == TABLE
    assert f'href="/posts/{card.pk}/"' in get_html(table.spectator, item)


def test_previews_drafts_and_refusals_draw_no_dice(table):
    entries = Entry.objects.count()
    for route in ("scene-preview", "draft"):
        assert "1d20 = ?" in get_text(compose(table.player, route, text="[[1d20]]"))
    compose(table.player, text=f"[[1d20]] {wrap_secret('Nadie')}")
    assert Entry.objects.count() == entries


def test_a_post_sent_twice_rolls_once(table):
    for nonce in ("first", "second"):
        compose(table.player, text="[[1d20]]", csrfmiddlewaretoken="a", nonce=nonce)
    assert Roll.objects.count() == 1


@pytest.mark.parametrize(
    "text", ["[[1d6]] [[2d20k1]]", "[[1d6 #1.1]]", "[[1d6]]" * (MAX_ROLLS + 1)]
)
def test_one_bad_roll_stops_them_all(table, text):
    response = compose(table.player, text=text)
    assert (response.status_code, get_composer_text(response)) == (422, text)
    assert not table.scene.items.exists()


def test_escaped_brackets_and_code_do_not_roll(table):
    item = table.player.create_post(r"\[[1d6]] `[[1d8]]`")
    assert read_by(table.player, item) == "[[1d6]] [[1d8]]"
    assert not Roll.objects.exists()


def test_moving_or_retyping_a_roll_keeps_its_result(table):
    item = table.player.create_post("[[1d1000]] [[1d6]]")
    before = get_results(table.player, item)
    first, second = re.findall(r"\[\[.*?\]\]", item.post.text)
    edit(table.player, item, f"{second.replace('1d6', '1d6+50')} y {first}")
    assert get_results(table.spectator, item) == before[::-1]
    assert Roll.objects.count() == 1


def test_an_edit_cannot_roll_or_borrow_another_posts_roll(table):
    lucky = table.player.create_post("[[1d20+100]]").post.text
    item = table.player.create_post("[[1d20]]")
    for text in ("[[1d20]]", lucky):
        with pytest.raises(ValidationError, match="An edit cannot roll"):
            edit(table.player, item, text)


def test_the_card_outlives_its_token_and_its_post(table):
    item = table.player.create_post("[[1d20]]")
    edit(table.player, item, "No he tirado")
    delete_post(table.player.viewer, item.post)
    assert table.get_readers(Roll.objects.get().item) == TABLE


def test_a_roll_in_a_passage_has_the_passages_readers(table):
    item = table.gm.create_post(f"[[1d6]] {wrap_secret('Ruan', '[[1d8]]')}")
    cards = [roll.item for roll in Roll.objects.order_by("item__position")]
    assert [table.get_readers(card) for card in cards] == [TABLE, OWNER]
    assert [len(get_results(p, item)) for p in (table.spectator, table.player)] == [
        1,
        2,
    ]


def test_no_style_wraps_a_result(table):
    item = table.player.create_post("[s]a [[1d6]] b[/s]")
    assert re.search(r"</s><a [^>]*>[^<]*</a><s>", get_html(table.gm, item))


def test_a_spectator_cannot_roll_by_typing(table):
    with pytest.raises(PermissionDenied):
        table.spectator.create_post("[[1d6]]", scene=table.talk)
