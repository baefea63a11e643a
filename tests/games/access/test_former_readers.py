"""What someone loses when an application is declined or a character changes hands."""
import pytest

from games.actions.campaigns.settings import update_campaign
from games.actions.handouts import delete_handout, save_handout, show_handout
from games.actions.members import membership as members
from games.actions.posts.deleting import delete_post, restore_post
from games.actions.recruiting import resolve_application
from games.actions.roster.characters import transfer_character
from games.models import Handout
from tests.games.routes import GMS, OWNER
from tests.games.writing_steps import compose, has_badge
from tests.table import build_audience_request


def transfer_to(table, person):
    transfer_character(
        table.gm.viewer, table.player.campaign_character, player=person.member
    )


def test_a_declined_applicant_reads_no_pitch_and_writes_no_more(table):
    gm, applicant, thread = table.gm, table.applicant, table.application
    concept = thread.items.get()
    resolve_application(gm.viewer, thread, accept=False)
    update_campaign(
        gm.viewer, is_listed=False, pitch="CASIOPEA", content_limits="CASIOPEA"
    )
    gm.create_post("Lo siento", scene=thread)
    home = applicant.read_page("home")
    assert "CASIOPEA" not in home and "Declined" in home
    assert "Lo siento" in applicant.read_page("scene", thread.pk)
    post = compose(applicant, scene=thread, voice=applicant.member.pk)
    edit = applicant.send("post-edit", concept.pk, text="Oye", audience="unchanged")
    assert (post.status_code, edit.status_code) == (403, 422)
    resolve_application(gm.viewer, thread, accept=True)
    applicant.create_post("Gracias", scene=thread)


def test_a_deleted_post_stays_with_its_author_and_not_with_its_character(table):
    deleted_before = table.player.create_post("Uno")
    deleted_after = table.player.create_post("Dos")
    delete_post(table.player.viewer, deleted_before.post)
    transfer_to(table, table.other_player)
    delete_post(table.gm.viewer, deleted_after.post)
    for item in (deleted_before, deleted_after):
        assert table.get_readers(item) == GMS
    transfer_to(table, table.player)
    assert table.get_readers(deleted_before) == OWNER
    restore_post(table.player.viewer, deleted_before.post)
    assert table.other_player.can_see(deleted_before)


def test_whoever_claims_a_character_does_not_get_its_deleted_posts(table):
    item = table.player.create_post("Uno")
    delete_post(table.player.viewer, item.post)
    members.leave(table.player.viewer)
    invitation = members.invite_to_claim(
        table.gm.viewer, table.player.campaign_character
    )
    members.accept_invitation(table.stranger.user, invitation)
    assert table.get_readers(item) == GMS


@pytest.mark.parametrize(
    "exclude",
    [
        lambda table, item: table.gm.send(
            "post-edit", item.pk, text="A", audience="gm"
        ),
        lambda table, item: delete_post(table.gm.viewer, item.post),
        lambda table, item: transfer_to(table, table.other_player),
        lambda table, item: members.leave(table.player.viewer),
        lambda table, item: members.change_role(
            table.gm.viewer, table.player.member, role="spectator"
        ),
    ],
    ids=["narrowed", "deleted", "handed over", "left", "demoted"],
)
def test_the_badge_goes_out_with_the_post_that_lit_it(table, exclude):
    item = table.gm.create_post("@Ruan", to=build_audience_request(table.player))
    assert has_badge(table.player)
    exclude(table, item)
    assert not has_badge(table.player)


@pytest.mark.parametrize("is_deleted", [False, True])
def test_the_badge_goes_out_with_a_handout_unless_another_notice_is_unread(
    table, is_deleted
):
    gm, handout = table.gm.viewer, Handout(campaign=table.campaign, is_note=False)
    save_handout(gm, handout, title="Carta", text="")
    show_handout(gm, handout, [table.player.voice, table.other_player.voice])
    table.player.create_post("@Hazel")
    delete_handout(gm, handout) if is_deleted else show_handout(gm, handout, [])
    assert not has_badge(table.player) and has_badge(table.other_player)
