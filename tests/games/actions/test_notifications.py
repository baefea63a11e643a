from games.actions.members.membership import remove_member
from games.actions.posts.deleting import delete_post
from games.realtime.frames import BADGE_ON
from tests.games.writing_steps import edit, has_badge, list_notices, wrap_secret

MENTION = "You are mentioned: El puente"


def test_a_notice_lights_the_badge_live_and_leads_to_its_post(table, pages):
    hazel = table.other_player
    pages.open("named", hazel, table.talk)
    pages.open("other", table.spectator, table.talk)
    assert pages.capture_frames(lambda: table.player.create_post("@Hazel")) == {
        "named": [BADGE_ON]
    }
    assert has_badge(hazel) and list_notices(hazel) == [MENTION]
    notice = hazel.member.notices.get()
    assert hazel.get("notice", notice.pk).url == f"/posts/{notice.item_id}/"
    assert not has_badge(hazel)


def test_one_post_makes_one_line_under_its_most_pressing_headline(table):
    table.gm.create_post("¿Y tú, @Ruan?")
    assert list_notices(table.player) == [MENTION]
    assert list_notices(table.other_player) == ["You owe a post: El puente"]


def test_reading_a_scene_clears_its_notices_and_no_others(table):
    table.player.create_post("@Hazel")
    table.player.create_post("@Hazel", scene=table.talk)
    for scene, is_lit in [(table.scene, True), (table.talk, False)]:
        table.other_player.read_scene(scene)
        assert has_badge(table.other_player) == is_lit


def test_all_can_be_marked_as_read(table):
    table.gm.create_post("¿Qué hacéis?")
    table.player.send("notices")
    assert not has_badge(table.player) and has_badge(table.other_player)


def test_a_notice_shows_its_post_as_its_reader_sees_it_now(table):
    item = table.player.create_post("@Hazel, antes")
    edit(table.player, item, f"@Hazel, después {wrap_secret('')}")
    page = table.other_player.read_page("notices")
    assert "después" in page and "antes" not in page and "CASIOPEA" not in page


def test_a_notice_does_not_give_away_a_spoiler(table):
    table.player.create_post(
        "@Hazel, era [spoiler][spoiler]el[/spoiler] mayordomo[/spoiler]"
    )
    page = table.other_player.read_page("notices")
    assert "era" in page and "mayordomo" not in page


def test_a_deleted_posts_notice_goes_and_does_not_leave_the_badge_lit(table):
    delete_post(table.player.viewer, table.player.create_post("@Hazel").post)
    assert list_notices(table.other_player) == []
    assert not has_badge(table.other_player)


def test_someone_removed_keeps_no_notices(table):
    table.gm.create_post("¿Qué hacéis?")
    notice = table.player.member.notices.get()
    remove_member(table.gm.viewer, table.player.member)
    assert list_notices(table.player) == []
    assert table.player.get("notice", notice.pk).url == "/notices/"


def test_a_nudge_pressed_twice_is_one_notice(table):
    table.gm.create_post("¿Qué hacéis?")
    for _twice in range(2):
        table.gm.send("nudge", table.scene.pk, table.player.voice)
    assert list_notices(table.player).count("The GM is waiting for you: El puente") == 1
