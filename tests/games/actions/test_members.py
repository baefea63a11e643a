from datetime import timedelta

from django.utils import timezone

from games.actions.campaigns.settings import update_campaign
from games.actions.members.membership import invite
from games.models.members import Invitation
from tests.table import get_text


def test_an_invitation_seats_a_stranger_in_its_role(table):
    invitation = invite(table.gm.viewer, role="spectator")
    assert "Nebulosa" in table.stranger.read_page("join", invitation.token)
    assert not table.stranger.viewer.member_id
    table.stranger.send("join", invitation.token)
    assert table.stranger.viewer.role == "spectator"


def test_an_invitation_changes_no_role_at_the_table(table):
    for person in (table.gm, table.spectator):
        role = person.viewer.role
        person.send("join", table.invitation.token)
        assert person.viewer.role == role


def test_a_revoked_or_old_invitation_is_gone(table):
    old = invite(table.gm.viewer, role="player")
    Invitation.objects.filter(pk=old.pk).update(
        created_at=timezone.now() - timedelta(days=15)
    )
    table.gm.send("revoke", table.campaign.pk, table.invitation.pk)
    for token in (old.token, table.invitation.token):
        assert table.stranger.send("join", token).status_code == 404


def test_nobody_is_invited_as_gm_and_only_gms_see_the_links(table):
    table.co_gm.send("invite", table.campaign.pk, role="gm")
    assert Invitation.objects.count() == 1
    assert table.invitation.token in table.co_gm.read_page("members", table.campaign.pk)
    assert table.invitation.token not in table.player.read_page(
        "members", table.campaign.pk
    )


def test_someone_removed_needs_a_new_link(table):
    assert table.removed.send("join", table.invitation.token).status_code == 403
    table.removed.send("join", invite(table.gm.viewer, role="player").token)
    assert table.removed.viewer.role == "player"


def test_a_co_gm_appoints_no_co_gm_and_unseats_no_gm(table):
    table.co_gm.send("member-role", table.player.member.pk, role="co_gm")
    table.co_gm.send("member-remove", table.gm.member.pk)
    assert (table.player.viewer.role, table.gm.viewer.role) == ("player", "gm")


def test_posts_outlive_their_authors_leaving_and_their_account(table):
    table.player.create_post("Me voy")
    table.other_player.create_post("Yo también")
    table.player.send("leave", table.campaign.pk)
    table.admin.send(
        "admin:accounts_user_delete", table.other_player.user.pk, post="yes"
    )
    page = table.gm.read_page("scene", table.scene.pk)
    assert all(text in page for text in ("Me voy", "Ruan", "Yo también", "Hazel"))
    assert "No player" in table.gm.read_page("character", table.player.voice)
    table.gm.create_post("Ruan asiente", voice=table.player.voice)
    table.gm.create_post("Hazel también", voice=table.other_player.voice)


def test_the_seat_changes_hands_in_view_of_the_table(table):
    table.gm.send("member-seat", table.player.member.pk)
    assert (table.player.viewer.role, table.gm.viewer.role) == ("gm", "co_gm")
    assert "user_gm handed the GM's seat to user_player" in table.spectator.read_page(
        "members", table.campaign.pk
    )


def apply(table, person):
    return person.send(
        "listing", table.campaign.pk, character_name="Eco", concept="Una voz"
    )


def test_the_board_lists_recruiting_campaigns_that_are_public_or_ask(table):
    def is_listed(**details):
        update_campaign(table.gm.viewer, **details)
        return "Nebulosa" in table.anonymous.read_page("board")

    assert is_listed(content_limits="Sin arañas")
    assert all(
        t in table.anonymous.read_page("board")
        for t in ("Sin arañas", "2 of 5", "A post a day")
    )
    assert not is_listed(is_listed=False)
    assert apply(table, table.stranger).status_code == 404
    assert is_listed(is_public=True)
    assert not is_listed(status="playing")


def test_the_archive_lists_public_campaigns_alone(table):
    assert "Nebulosa" not in table.anonymous.read_page("archive")
    table.publish()
    assert "Nebulosa" in table.anonymous.read_page("archive")


def test_an_accepted_applicant_becomes_a_player_with_their_character(table):
    thread = apply(table, table.stranger).url
    assert apply(table, table.stranger).url == thread
    assert get_text(table.gm.client.get(thread)).count("Una voz") == 1
    assert "2 applications waiting" in table.gm.read_page("home")
    assert "waiting" not in table.player.read_page("home")
    for _twice in range(2):
        table.gm.client.post(f"{thread}answer/", {"accept": ""})
    (campaign_character,) = table.stranger.member.campaign_characters.all()
    assert table.stranger.viewer.role == "player"
    assert (
        campaign_character.character.name,
        campaign_character.character.description,
    ) == ("Eco", "")


def test_a_declined_applicant_reads_the_answer_and_no_more(table):
    table.gm.send("application-answer", table.application.pk, decline="")
    assert "Declined" in table.applicant.read_page("scene", table.application.pk)
    page = table.applicant.read_page("campaign", table.campaign.pk)
    assert "El puente" not in page and "Ruan" not in page


def test_who_cannot_apply_is_told_why_and_keeps_their_concept(table):
    assert "You were removed" in get_text(apply(table, table.removed))
    assert "in this campaign already" in get_text(apply(table, table.player))
    update_campaign(table.gm.viewer, seats=2)
    page = get_text(apply(table, table.stranger))
    assert "Every seat is taken" in page and "Una voz</textarea>" in page
    assert not table.stranger.viewer.member_id


def test_the_gm_orders_the_scenes(table):
    second = table.create_private_scene(table.player)
    for direction, first in [("up", second), ("up", second), ("down", table.scene)]:
        table.gm.send("scene-move", second.pk, **{direction: ""})
        assert (
            table.campaign.scenes.filter(kind="story").order_by("position")[0] == first
        )


def test_a_declined_applicant_cannot_ask_again_or_follow_an_unlisted_campaign(table):
    table.gm.send("application-answer", table.application.pk, decline="")
    assert "has declined" in get_text(apply(table, table.applicant))
    update_campaign(table.gm.viewer, is_listed=False, pitch="Nueva premisa")
    assert "Nueva premisa" not in table.applicant.read_page(
        "campaign", table.campaign.pk
    )


def test_a_spectator_does_not_get_a_seat_back_by_leaving(table):
    table.spectator.send("leave", table.campaign.pk)
    table.spectator.send("join", table.invitation.token)
    assert table.spectator.viewer.role == "spectator"
