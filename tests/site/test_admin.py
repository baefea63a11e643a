import re

import pytest
from django.contrib import admin
from django.urls import reverse

from games.actions.campaigns.deletion import purge_deleted_campaigns
from games.actions.campaigns.settings import update_campaign
from games.models.campaigns import Campaign
from games.models.dice import PendingSecret
from tests.games.routes import ALL, OWNER, create_route_objects
from tests.table import GM_ONLY, get_text


def list_admin_urls():
    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        yield reverse(f"{name}_changelist")
        for pk in model.objects.values_list("pk", flat=True):
            for page in ("change", "delete", "history"):
                yield reverse(f"{name}_{page}", args=[pk])


def test_the_admin_shows_no_secrets(table):
    create_route_objects(table)
    table.publish()
    table.player.create_post("CASIOPEA", to=GM_ONLY)
    table.player.create_post("CASIOPEA", scene=table.talk)
    table.player.roll_notation(reason="CASIOPEA", to=GM_ONLY)
    table.create_private_scene(table.player, title="CASIOPEA")
    secrets = [
        "CASIOPEA",
        "Erakel",
        PendingSecret.objects.get().secret,
        table.invitation.token,
        "md5$",
    ]
    shown = "".join(get_text(table.admin.client.get(url)) for url in list_admin_urls())
    assert "Público" in shown
    assert [secret for secret in secrets if secret in shown] == []


def test_a_private_campaigns_posts_are_not_for_the_administrator(table):
    table.player.create_post("Hola")
    assert "Hola" not in table.admin.read_page("admin:games_post_changelist")


@pytest.mark.logs_errors
def test_hidden_columns_cannot_be_guessed_through_filters(table):
    for model, lookup in [
        ("accounts_user", "password__startswith"),
        ("games_campaign", "pitch__contains"),
        ("games_post", "revisions__text__contains"),
    ]:
        response = table.admin.get(f"admin:{model}_changelist", **{lookup: "m"})
        assert response.status_code == 400


def test_the_admin_is_for_the_administrator_and_has_no_login_of_its_own(table):
    for url in list_admin_urls():
        assert table.gm.client.get(url).url.startswith("/admin/login/")
    assert table.anonymous.client.post("/admin/login/").url == "/accounts/login/"


def test_the_administrator_makes_a_reset_link(table):
    response = table.admin.send(
        "admin:accounts_user_changelist",
        action="make_reset_links",
        _selected_action=table.player.user.pk,
    )
    link = re.search(r'value="(http[^"]+)"', get_text(response))[1]
    assert "new_password1" in get_text(table.anonymous.client.get(link, follow=True))


def test_the_administrator_gives_a_vanished_gms_seat_to_a_member_in_plain_view(table):
    table.gm.user.delete()
    change = "admin:games_campaign_change", table.campaign.pk
    assert (
        table.admin.send(*change, successor=table.applicant.member.pk).status_code
        == 200
    )
    table.admin.send(*change, successor=table.player.member.pk)
    assert table.player.viewer.role == "gm"
    page = table.spectator.read_page("campaign", table.campaign.pk)
    assert "administrator gave the GM's seat to user_player" in page


def test_a_post_taken_down_returns_only_by_the_administrator(table):
    table.publish()
    item = table.player.create_post("Spam")
    changelist = "admin:games_post_changelist"
    table.admin.send(changelist, action="take_down", _selected_action=item.pk)
    assert table.gm.send("post-restore", item.pk).status_code == 403
    assert table.get_readers(item) == OWNER
    table.admin.send(changelist, action="put_back", _selected_action=item.pk)
    assert table.get_readers(item) == ALL


def test_a_barred_campaign_plays_on_out_of_public_view(table):
    update_campaign(table.gm.viewer, is_public=True)
    table.admin.send(
        "admin:games_campaign_change", table.campaign.pk, is_publishing_blocked="on"
    )
    form = {
        "title": "T",
        "system": "nsd20",
        "pace": 24,
        "status": "recruiting",
        "seats": 3,
    }
    refused = table.gm.send(
        "campaign-settings", table.campaign.pk, is_public="on", **form
    )
    assert "has barred this campaign" in get_text(refused)
    assert table.anonymous.get("scene", table.scene.pk).status_code == 404
    assert table.player.get("scene", table.scene.pk).status_code == 200


def test_the_administrator_deletes_a_campaign_whole(table):
    create_route_objects(table)
    table.admin.send("admin:games_campaign_delete", table.campaign.pk, post="yes")
    purge_deleted_campaigns()
    assert not Campaign.objects.exists()


@pytest.mark.parametrize("fields", [{"is_superuser": "on"}, {"is_active": "on"}])
def test_the_last_administrator_cannot_suspend_or_demote_themselves(table, fields):
    change = "admin:accounts_user_change", table.admin.user.pk
    assert "Appoint another" in get_text(table.admin.send(*change, **fields))
    appointment = {"is_active": "on", "is_superuser": "on"}
    table.admin.send("admin:accounts_user_change", table.gm.user.pk, **appointment)
    assert table.admin.send(*change, **fields).status_code == 302


def test_the_last_administrator_cannot_be_deleted(table):
    user_id = table.admin.user.pk
    selection = {"action": "delete_selected", "_selected_action": user_id}
    for response in (
        table.admin.send("admin:accounts_user_delete", user_id, post="yes"),
        table.admin.send("admin:accounts_user_changelist", post="yes", **selection),
    ):
        assert "Appoint another" in get_text(response)


def test_a_public_post_deleted_since_it_was_listed_can_be_taken_down(table):
    table.publish()
    item = table.player.create_post("Spam")
    table.player.send("post-delete", item.pk)
    changelist = "admin:games_post_changelist"
    assert "Spam" not in table.admin.read_page(changelist)
    table.admin.send(changelist, action="take_down", _selected_action=item.pk)
    assert table.player.send("post-restore", item.pk).status_code == 403
