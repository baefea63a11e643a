import pytest

from games.models.notifications import Notice, NoticeKind
from tests.games.routes import GMS
from tests.games.writing_steps import edit, wrap_secret
from tests.table import GM_ONLY


def get_mentioned():
    notices = Notice.objects.filter(kind=NoticeKind.MENTION)
    return sorted(n.member.name.removeprefix("user_") for n in notices)


@pytest.mark.parametrize(
    "text, roles",
    [
        ("¿Vienes, @házel? @Hazel", ["other_player"]),
        ("@user_spectator", ["spectator"]),
        ("@DJ", sorted(GMS)),
        (f"Hola {wrap_secret('Hazel', '@Hazel')}", ["other_player"]),
        ("@Ruan, yo mismo", []),
        ("@Hazelnut, ruan@hazel.example", []),
        ("[quote]@Hazel[/quote]", []),
        (f"Hola {wrap_secret('', '@Hazel')}", []),
        ("@user_applicant @user_removed", []),
    ],
)
def test_a_mention_tells_the_named_if_they_can_read_it(table, text, roles):
    table.player.create_post(text)
    assert get_mentioned() == roles


def test_a_mention_in_a_whisper_does_not_reach_outside_it(table):
    table.player.create_post("@Hazel", to=GM_ONLY)
    assert get_mentioned() == []


def test_an_edit_tells_only_the_newly_mentioned(table):
    item = table.player.create_post("@Hazel")
    edit(table.player, item, "@Hazel y @user_spectator")
    assert get_mentioned() == ["other_player", "spectator"]


def test_a_secret_edit_does_not_repeat_a_mention_whose_notice_has_expired(table):
    item = table.player.create_post("@Hazel")
    Notice.objects.all().delete()
    edit(table.player, item, f"@Hazel {wrap_secret('')}")
    assert get_mentioned() == []
