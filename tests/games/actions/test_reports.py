import re

from django.contrib.auth import get_user_model
from django.urls import reverse

from games.access.scene_context import SceneContext
from games.actions.pictures import add_picture
from games.actions.posts.deleting import delete_post
from games.actions.roll_requests.requesting import Request, call_for_roll
from games.core.dice_verifier import verify
from games.models.reports import Report
from tests.games.routes import OWNER, PLAYERS, WILL, build_picture
from tests.games.sheet_steps import play_under
from tests.games.writing_steps import edit, wrap_secret
from tests.table import build_audience_request, get_text


def report(person, item):
    person.send("post-report", item.pk, comment="Me insulta")
    return Report.objects.get()


def run_admin_action(table, action, filed):
    form = {"action": action, "_selected_action": filed.pk}
    table.admin.send("admin:games_report_changelist", **form)


def test_the_administrator_reads_the_post_as_its_reporter_saw_it(table):
    item = table.player.create_post(
        f"Insulto {wrap_secret('')}", to=build_audience_request(table.other_player)
    )
    report(table.other_player, item)
    filed = report(table.other_player, item)
    edit(table.player, item, "Flores")
    page = table.admin.read_page("admin:games_report_change", filed.pk)
    assert "Insulto" in page and "CASIOPEA" not in page and "Flores" not in page
    assert "1 reported post" in table.admin.read_page("home")
    assert "reported" not in table.gm.read_page("home")


def test_a_reported_post_is_taken_down_and_put_back(table):
    item = table.player.create_post(
        "Insulto", to=build_audience_request(table.other_player)
    )
    filed = report(table.other_player, item)
    for action, readers in [("take_down", OWNER), ("put_back", PLAYERS)]:
        run_admin_action(table, action, filed)
        assert table.get_readers(item) == readers


def test_suspending_logs_out_the_writer_and_not_the_gm_who_tidied_up(table):
    item = table.player.create_post("Insulto")
    filed = report(table.other_player, item)
    edit(table.gm, item, "Retirado")
    table.player.read_page("scene", table.scene.pk)
    run_admin_action(table, "suspend", filed)
    assert get_user_model().objects.get(is_active=False) == table.player.user
    assert table.player.get("scene", table.scene.pk).status_code == 404


def submit_decision(table, filed, name):
    """Follow the report page's link, and confirm."""
    url = reverse("admin:games_report_decide", args=[filed.pk, name])
    assert url in table.admin.read_page("admin:games_report_change", filed.pk)
    assert "Cancel" in get_text(table.admin.client.get(url))
    assert table.gm.client.post(url).url.startswith("/admin/login/")
    assert table.admin.client.post(url).status_code == 302


def test_a_take_down_holds_though_the_writer_deleted_the_post_first(table):
    item = table.player.create_post("Insulto")
    filed = report(table.other_player, item)
    delete_post(table.player.viewer, item.post)
    submit_decision(table, filed, "take-down")
    assert table.player.send("post-restore", item.pk).status_code == 403
    submit_decision(table, filed, "put-back")
    assert table.get_readers(item) == OWNER
    assert table.player.send("post-restore", item.pk).status_code == 302


def test_the_administrator_sees_the_pictures_that_the_reporter_saw(table):
    scene_context = SceneContext(table.player.viewer, table.scene)
    shown, hidden = (add_picture(scene_context, build_picture()) for _ in range(2))
    item = table.player.create_post(f"{shown} {wrap_secret('', hidden)}")
    filed = report(table.other_player, item)
    edit(table.player, item, "Flores")
    page = table.admin.read_page("admin:games_report_change", filed.pk)
    (url,) = re.findall(r'<img src="(/admin/[^"]+)"', page)
    assert table.admin.client.get(url)["Content-Type"] == "image/webp"
    shown_id, hidden_id = (
        re.search(r"(\w+)\.webp", each)[1] for each in (shown, hidden)
    )
    assert table.admin.client.get(url.replace(shown_id, hidden_id)).status_code == 404


def test_a_hidden_reason_leaves_the_pages_and_the_log_still_verifies(table):
    table.publish()
    filed = report(table.other_player, table.player.roll_notation(reason="CASIOPEA"))
    campaign, scene = table.campaign.pk, table.scene.pk
    routes = [
        ("scene", scene),
        ("dice-log", campaign),
        ("dice-csv", campaign),
        ("dashboard", campaign),
    ]
    for name, is_shown in [("take-down", False), ("put-back", True)]:
        submit_decision(table, filed, name)
        pages = [table.gm.read_page(*route) for route in routes]
        chapter_url = reverse("chapter", args=[campaign, scene])
        pages.append(get_text(table.anonymous.client.get(chapter_url, follow=True)))
        for page in pages:
            assert ("CASIOPEA" in page) == is_shown
            assert ("Hidden by the administrator" in page) != is_shown
        log = table.gm.read_page("dice-download", campaign).splitlines()
        assert list(verify(log))[-1].body["reason"] == "CASIOPEA"


def test_a_reason_repeated_in_an_answer_is_reported_against_whoever_typed_it(table):
    play_under(table, "nsd20")
    request = Request([table.player.voice], WILL | {"option.dc": 12}, reason="CASIOPEA")
    call = call_for_roll(table.gm.viewer, table.scene, request)
    table.player.send("call-roll", call.pk, table.player.voice)
    filed = report(table.other_player, table.scene.items.get(voice=table.player.voice))
    assert (filed.item, filed.writer) == (call, table.gm.member)
    submit_decision(table, filed, "take-down")
    assert "CASIOPEA" not in table.player.read_page("scene", table.scene.pk)


def test_suspending_and_closing_from_the_reports_page(table):
    item = table.player.create_post("Insulto")
    filed = report(table.other_player, item)
    assert (
        table.admin.send("admin:games_report_delete", filed.pk, post="yes").status_code
        == 403
    )
    submit_decision(table, filed, "suspend")
    assert "account is suspended" in table.admin.read_page(
        "admin:games_report_change", filed.pk
    )
    submit_decision(table, filed, "close")
    assert not Report.objects.exists() and table.other_player.can_see(item)
