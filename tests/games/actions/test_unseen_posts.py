import pytest

from games.models.posts import Post
from tests.games.writing_steps import (
    compose,
    get_composer_text,
    get_hidden_value,
    wrap_secret,
)
from tests.table import GM_ONLY, get_text


@pytest.fixture
def read_to(table):
    table.gm.create_post("Empieza")
    return get_hidden_value(table.player.get("scene", table.scene.pk), "read_to")


def test_a_post_waits_until_its_writer_has_seen_what_arrived(table, read_to):
    table.other_player.create_post(f"Me adelanto {wrap_secret('')}")
    warning = compose(table.player, text="Mi turno", read_to=read_to)
    status = get_text(warning).partition('id="composer-status"')[2]
    assert "is 1 post that you have not seen" in status and "Me adelanto" in status
    assert "CASIOPEA" not in status and get_composer_text(warning) == "Mi turno"
    assert not Post.objects.filter(text="Mi turno").exists()
    again = compose(table.player, read_to=get_hidden_value(warning, "read_to"))
    assert again.status_code == 302


def test_secrets_rolls_and_ones_own_posts_hold_nothing_up(table, read_to):
    table.other_player.create_post("Psst", to=GM_ONLY)
    table.gm.create_post(wrap_secret("Hazel"))
    table.other_player.roll_notation()
    table.player.create_post("Mío")
    assert compose(table.player, read_to=read_to).status_code == 302


def test_a_resent_post_is_not_held_up_by_its_own_answers(table, read_to):
    form = {"read_to": read_to, "csrfmiddlewaretoken": "a"}
    first = compose(table.player, **form)
    table.gm.create_post("Respuesta")
    assert compose(table.player, **form).url == first.url
