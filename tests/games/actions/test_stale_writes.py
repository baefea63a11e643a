"""A write is authorised from the state under the lock, not from what its view read."""
from io import BytesIO

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import IntegrityError
from django.http import Http404

from games.access.scene_context import AudienceRequest
from games.actions.campaigns.settings import update_campaign
from games.actions.handouts import save_handout
from games.actions.members import membership as members
from games.actions.posts.creating import create_post
from games.actions.posts.deleting import delete_post
from games.actions.posts.editing import edit_post
from games.actions.recruiting import apply, resolve_application
from games.actions.roster.characters import (
    create_character,
    transfer_character,
    update_character,
)
from games.actions.scenes.lifecycle import create_scene, delete_scene, update_scene
from games.models import (
    Audience,
    Campaign,
    CampaignCharacter,
    Handout,
    Invitation,
    Scene,
)
from tests.games.routes import CAMPAIGN, NAMED, build_picture
from tests.table import get_text

REFUSED = (PermissionDenied, Http404)


def load_scene(table):
    return Scene.objects.get(pk=table.scene.pk)


def test_the_gm_role_is_not_transferred_to_a_member_who_left(table):
    gm, successor = table.gm.viewer, table.player.member
    members.leave(table.player.viewer)
    with pytest.raises(REFUSED):
        members.offer_gm_role(gm, successor)
    assert table.gm.viewer.role == "gm"


def test_a_member_who_became_the_gm_cannot_leave(table):
    player = table.player.viewer
    members.offer_gm_role(table.gm.viewer, table.player.member)
    with pytest.raises(PermissionDenied, match="hand over"):
        members.leave(player)


@pytest.mark.parametrize("is_public", [False, True])
def test_a_removed_player_cannot_post(table, is_public):
    table.publish(is_public)
    player = table.player.viewer
    members.remove_member(table.gm.viewer, table.player.member)
    with pytest.raises(REFUSED):
        create_post(player, table.talk, voice=player.member_id, text="Hola")


def test_a_closed_scene_takes_no_post(table):
    player, scene = table.player.viewer, load_scene(table)
    update_scene(table.gm.viewer, table.scene, title="Fin", is_closed=True)
    with pytest.raises(PermissionDenied, match="closed"):
        create_post(player, scene, voice=table.player.voice, text="Hola")


def test_a_post_to_a_deleted_scene_is_not_found(table):
    player, scene = table.player.viewer, load_scene(table)
    delete_scene(table.gm.viewer, table.scene)
    with pytest.raises(Http404):
        create_post(player, scene, voice=table.player.voice, text="Hola")


@pytest.mark.parametrize(
    "write",
    [
        lambda viewer, table: members.invite(viewer, role="player"),
        lambda viewer, table: create_scene(viewer, title="Nueva"),
        lambda viewer, table: create_character(viewer, is_npc=True, name="Erakel"),
        lambda viewer, table: update_campaign(viewer, is_public=True),
        lambda viewer, table: members.remove_member(viewer, table.player.member),
        lambda viewer, table: resolve_application(
            viewer, table.application, accept=True
        ),
        lambda viewer, table: save_handout(
            viewer, Handout(campaign=viewer.campaign, is_note=True), title="T", text=""
        ),
    ],
)
def test_a_demoted_co_gm_writes_nothing_as_a_gm(table, write):
    co_gm = table.co_gm.viewer
    members.change_role(table.gm.viewer, table.co_gm.member, role="player")
    with pytest.raises(REFUSED):
        write(co_gm, table)


def test_a_former_player_of_a_character_cannot_change_it_or_its_posts(table):
    post, player = table.player.create_post("Hola").post, table.player.viewer
    campaign_character = table.player.campaign_character
    transfer_character(
        table.gm.viewer, campaign_character, player=table.other_player.member
    )
    for write in (
        lambda: update_character(player, campaign_character, name="Otro"),
        lambda: edit_post(player, post, text="Adiós", notes=""),
        lambda: delete_post(player, post),
    ):
        with pytest.raises(PermissionDenied):
            write()


def test_a_revoked_invitation_admits_nobody(table):
    members.revoke_invitation(table.gm.viewer, table.invitation.pk)
    with pytest.raises(Http404):
        members.accept_invitation(table.stranger.user, table.invitation)


def test_accepting_an_application_respects_the_seat_count(table):
    update_campaign(table.gm.viewer, seats=3)
    second = apply(table.stranger.user, table.campaign, character_name="A", concept="B")
    table.gm.send("application-answer", table.application.pk, accept="")
    response = table.gm.send("application-answer", second.pk, accept="")
    assert "Every seat is taken" in get_text(response)
    assert table.stranger.viewer.role == "applicant"


@pytest.mark.parametrize(
    "route, data, model",
    [
        ("campaign-new", CAMPAIGN, Campaign),
        ("scene-new", NAMED, Scene),
        ("thread-new", NAMED, Scene),
        ("character-new", NAMED, CampaignCharacter),
        ("npc-new", NAMED, CampaignCharacter),
        ("ready-made", {}, CampaignCharacter),
        ("handout-new", NAMED, Handout),
        ("note-new", NAMED, Handout),
        ("invite", {"role": "player"}, Invitation),
    ],
)
def test_a_repeated_submit_creates_one_row(table, route, data, model):
    args = {"campaign-new": [], "ready-made": [table.campaign.pk, 0]}
    initial_count = model.objects.count()

    def submit(token):
        uploads = {
            name: BytesIO(build_picture().read()) for name in ("portrait", "image")
        }
        fields = data | uploads | {"csrfmiddlewaretoken": token}
        return table.gm.send(route, *args.get(route, [table.campaign.pk]), **fields).url

    assert submit("first form") == submit("first form")
    assert model.objects.count() == initial_count + 1
    submit("second form")
    assert model.objects.count() == initial_count + 2


@pytest.mark.parametrize("extra", [{"seen": "x"}, {}])
def test_an_edit_with_an_unchanged_audience_keeps_its_readers(table, extra):
    item = table.player.create_post("Hola")
    table.player.send("post-edit", item.pk, text="Adiós", audience="unchanged", **extra)
    for person in (table.gm, table.other_player):
        assert "Adiós" in person.read_page("scene", table.scene.pk)


def test_an_unknown_audience_kind_is_refused_by_the_action_and_the_database(table):
    with pytest.raises(ValidationError):
        table.player.create_post("Hola", to=AudienceRequest("unchanged"))
    with pytest.raises(IntegrityError):
        Audience.objects.update(kind="unchanged")
