import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from games.access.visibility import (
    select_visible_campaign_characters,
    select_visible_scenes,
)
from games.actions.members.membership import change_role, leave
from games.actions.roster.characters import create_character, transfer_character
from games.actions.scenes.lifecycle import set_scene_characters
from tests.games.routes import ALL, APPLICATION, GMS, OWNER, PLAYERS, TABLE
from tests.table import BLIND, GM_ONLY, build_audience_request


def set_characters(table, scene, *people, **options):
    set_scene_characters(
        table.gm.viewer, scene, cast=[p.voice for p in people], **options
    )


def test_publishing_opens_the_story_and_nothing_else(table):
    story = table.player.create_post("A")
    secrets = {
        table.gm.create_post("B", to=build_audience_request(table.player)): OWNER,
        table.player.create_post(
            "C", to=build_audience_request(table.other_player)
        ): PLAYERS,
        table.player.create_post("D", to=GM_ONLY): OWNER,
        table.gm.create_post("E", to=GM_ONLY): GMS,
        table.player.roll_notation(to=BLIND): GMS,
        table.player.create_post("F", scene=table.talk): TABLE,
        table.spectator.create_post("G", scene=table.talk, to=GM_ONLY): GMS
        | {"spectator"},
        table.gm.create_post("H", scene=table.application): APPLICATION,
        table.gm.create_post(
            "I", scene=table.create_private_scene(table.player)
        ): OWNER,
    }
    assert table.get_readers(story) == TABLE
    table.publish()
    assert table.get_readers(story) == ALL
    assert {item: table.get_readers(item) for item in secrets} == secrets


def test_a_character_reads_a_scene_from_entering_until_leaving(table):
    hazel, scene = table.other_player, table.create_private_scene(table.player)
    before = table.gm.create_post("Antes", scene=scene)
    set_characters(table, scene, table.player, hazel)
    during = table.gm.create_post("Durante", scene=scene)
    set_characters(table, scene, table.player)
    after = table.gm.create_post("Después", scene=scene)
    assert [hazel.can_see(item) for item in (before, during, after)] == [
        False,
        True,
        False,
    ]
    assert "Durante" in hazel.read_page("scene", scene.pk)
    with pytest.raises(PermissionDenied, match="None of your characters"):
        hazel.create_post("¿Hola?", scene=scene)


def test_sharing_the_past_shares_no_whispers(table):
    scene = table.create_private_scene(table.player)
    spoken = table.gm.create_post("Dicho", scene=scene)
    whispered = table.gm.create_post(
        "Susurrado", scene=scene, to=build_audience_request(table.player)
    )
    set_characters(table, scene, table.player, table.other_player, share_past=True)
    assert (table.get_readers(spoken), table.get_readers(whispered)) == (PLAYERS, OWNER)


def test_a_scene_opened_to_everyone_keeps_its_past(table):
    table.publish()
    scene = table.create_private_scene(table.player)
    past = table.gm.create_post("Pasado", scene=scene)
    set_scene_characters(table.gm.viewer, scene, cast=None)
    assert table.get_readers(past) == OWNER
    assert table.get_readers(table.gm.create_post("Presente", scene=scene)) == ALL


def test_a_party_that_splits_and_rejoins_keeps_its_public_story(table):
    table.publish()
    before = table.gm.create_post("Juntos")
    set_characters(table, table.scene, table.player)
    apart = table.gm.create_post("A solas")
    set_scene_characters(table.gm.viewer, table.scene, cast=None, share_past=True)
    assert (table.get_readers(before), table.get_readers(apart)) == (ALL, PLAYERS)


def test_a_narrowed_scene_does_not_stay_in_view_because_of_a_whisper(table):
    table.gm.create_post("Psst", to=build_audience_request(table.player))
    set_characters(table, table.scene, table.player)
    assert table.scene not in select_visible_scenes(table.other_player.viewer)


def test_a_character_taken_out_of_an_empty_scene_was_never_there(table):
    scene = table.create_private_scene(table.player)
    set_characters(table, scene, table.other_player)
    assert scene not in select_visible_scenes(table.player.viewer)


def test_a_whisper_cannot_reach_outside_the_scene(table):
    scene = table.create_private_scene(table.player)
    with pytest.raises(ValidationError, match="not in this scene"):
        table.player.create_post(
            "Psst", scene=scene, to=build_audience_request(table.other_player)
        )


def test_secrets_change_hands_with_the_character(table):
    heard = table.gm.create_post("Oído", to=build_audience_request(table.player))
    said = table.player.create_post("Dicho", to=GM_ONLY)
    personal = table.player.create_post("Mío", scene=table.talk, to=GM_ONLY)
    transfer_character(
        table.gm.viewer,
        table.player.campaign_character,
        player=table.other_player.member,
    )
    assert table.get_readers(heard) == table.get_readers(said) == GMS | {"other_player"}
    assert table.get_readers(personal) == OWNER


def test_a_player_who_leaves_or_sits_out_loses_the_secrets(table):
    table.publish()
    item = table.gm.create_post(
        "Oído", to=build_audience_request(table.player, table.other_player)
    )
    leave(table.player.viewer)
    change_role(table.gm.viewer, table.other_player.member, role="spectator")
    assert table.get_readers(item) == GMS


def test_a_former_co_gm_loses_the_secrets_that_they_narrated(table):
    item = table.co_gm.create_post("Nota", to=GM_ONLY)
    change_role(table.gm.viewer, table.co_gm.member, role="player")
    assert table.get_readers(item) == {"gm"}


def test_an_npc_is_known_to_those_who_saw_it_speak(table):
    npc = create_character(table.gm.viewer, is_npc=True, name="Erakel")

    def get_scene_readers():
        people = table.get_people().items()
        return {
            role
            for role, p in people
            if npc in select_visible_campaign_characters(p.viewer)
        }

    assert get_scene_readers() == GMS
    table.gm.create_post("Psst", voice=npc.pk, to=build_audience_request(table.player))
    assert get_scene_readers() == OWNER
    table.gm.create_post("¡Alto!", voice=npc.pk)
    assert get_scene_readers() == TABLE
