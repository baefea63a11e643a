"""A campaign is exported, imported and played on."""
from copy import copy

import pytest

from games.access.viewer import Viewer
from games.access.visibility import select_visible_items
from games.actions.fights.joining import add_combatants
from games.actions.members.membership import invite_to_claim
from games.actions.posts.deleting import delete_post
from games.actions.posts.editing import edit_post
from games.core.dice_verifier import verify
from games.models.timeline import Item
from hipernova_site.demo import add_demo
from tests.games.archive_steps import (
    EVERY_MARK,
    SECRET,
    add_picture_markup,
    assert_same_export,
    export_members,
    import_members,
)
from tests.games.gm_steps import (
    add_weapons,
    list_acting,
    list_party,
    request_roll,
    submit_turn_button,
)
from tests.games.routes import create_route_objects
from tests.table import GM_ONLY, Person, build_audience_request, get_text, make_user


def export_and_import(table, directory):
    """The same people at the imported campaign, where only the GM has a seat."""
    new = copy(table)
    new.campaign = import_members(
        export_members(table.campaign, directory), table.gm.user, directory
    )
    new.scene = new.campaign.scenes.get(title=table.scene.title)
    for role, person in table.get_people().items():
        setattr(new, role, Person(new, person.user))
    return new


def claim(person, name):
    campaign_character = person.table.campaign.campaign_characters.get(
        character__name=name
    )
    invitation = invite_to_claim(person.table.gm.viewer, campaign_character)
    assert person.send("join", invitation.token).status_code == 302
    person.voice = campaign_character.pk
    return invitation


def test_both_demo_campaigns_come_back_the_same(db, tmp_path):
    user = make_user("heir")
    for campaign in add_demo().campaigns:
        first = export_members(campaign, tmp_path)
        new = import_members(first, user, tmp_path)
        assert_same_export(first, export_members(new, tmp_path))
        public = [Viewer(each, is_preview=True) for each in (campaign, new)]
        before, after = (
            select_visible_items(v).values_list("position") for v in public
        )
        assert set(before) == set(after) and not new.is_public


def test_one_of_everything_comes_back_the_same(table, tmp_path):
    create_route_objects(table)
    text = f"{EVERY_MARK} [[2d6]] [secreto=Ruan]{add_picture_markup(table)}[/secreto]"
    post = table.gm.create_post(text, notes="[secreto]Nota[/secreto]").post
    edit_post(table.gm.viewer, post, text=f"{post.text} Fin", notes="")
    table.gm.send("open-kind", table.campaign.pk, "whispers")
    first = export_members(table.campaign, tmp_path)
    new = import_members(first, table.stranger.user, tmp_path)
    assert_same_export(first, export_members(new, tmp_path))
    assert sum(name.startswith("images/picture") for name in first) == 3


def test_a_fight_and_a_called_roll_go_on_and_the_log_verifies(table, tmp_path):
    add_weapons(table)
    add_combatants(table.gm.viewer, table.scene, list_party(table))
    request_roll(table, pick="bonus:will", options={"dc": 12})
    new = export_and_import(table, tmp_path)
    claim(new.player, "Ruan")
    call = new.scene.items.get(call__isnull=False)
    assert new.player.send("call-roll", call.pk, new.player.voice).status_code == 302
    assert not call.pending_actions.exists() and list_acting(new) == list_acting(table)
    submit_turn_button(new.player, "turn-end", "Ruan")
    assert list_acting(new) == ["Hazel"]
    new.player.create_post("Sigo aquí [[1d6]]")

    log = new.gm.read_page("dice-download", new.campaign.pk).splitlines()
    earlier = table.gm.read_page("dice-download", table.campaign.pk).splitlines()
    kinds = [entry.body["kind"] for entry in verify(log)]
    assert log[: len(earlier)] == earlier and kinds[len(earlier)] == "resumed"
    page = new.gm.read_page("dice-log", new.campaign.pk)
    assert page.count("Imported: not witnessed") == len(earlier)


def test_whoever_claims_a_character_reads_its_secrets_and_no_others(table, tmp_path):
    table.gm.create_post("Para Ruan", to=build_audience_request(table.player))
    table.gm.create_post(f"Hola [secreto=Hazel]{SECRET}[/secreto]")
    delete_post(table.gm.viewer, table.gm.create_post(SECRET).post)
    new = export_and_import(table, tmp_path)
    invitation = claim(new.stranger, "Ruan")
    page = new.stranger.read_page("scene", new.scene.pk)
    assert "Para Ruan" in page and SECRET not in page
    assert new.player.send("join", invitation.token).status_code == 404
    again = new.gm.send("character-invite", new.stranger.voice)
    assert "has a player already" in get_text(again)


def test_an_archives_names_give_nobody_a_seat_or_a_signature(table, tmp_path):
    table.player.create_post("Hola")
    table.player.send("naming", table.campaign.pk, named="")
    table.player.update_sheet({"aptitudes.agility": 3})
    assert "(imported)" not in table.gm.read_page("sheet-history", table.player.voice)
    new = export_and_import(table, tmp_path)
    ruan = new.campaign.campaign_characters.get(character__name="Ruan")
    assert "user_player (imported)" in new.gm.read_page("sheet-history", ruan.pk)
    assert new.player.get("campaign", new.campaign.pk).status_code == 404
    assert "user_player (imported)" in new.gm.read_page("scene", new.scene.pk)
    new.publish()
    assert "user_player" not in new.anonymous.read_page("scene", new.scene.pk)


@pytest.mark.parametrize("kind", ["passages", "whispers"])
def test_opening_an_imported_secret_opens_it_alone(table, tmp_path, kind):
    def wrap_passage(text):
        return f"Hola [secreto]{text}[/secreto]"

    post = table.gm.create_post(wrap_passage(SECRET)).post
    edit_post(table.gm.viewer, post, text=wrap_passage("Nada"), notes="")
    table.gm.create_post(wrap_passage(SECRET), to=GM_ONLY)
    new = export_and_import(table, tmp_path)
    new.gm.send("open-kind", new.campaign.pk, kind)
    new.publish()
    item = Item.objects.filter(scene=new.scene).earliest("position")
    assert SECRET not in new.anonymous.read_page("post-history", item.pk)
    assert SECRET not in new.anonymous.read_page("scene", new.scene.pk)


def test_whoever_claims_a_character_can_edit_and_delete_its_posts(table, tmp_path):
    table.player.create_post("Mío")
    table.gm.create_post("Del DJ", voice=table.player.voice)
    new = export_and_import(table, tmp_path)
    claim(new.stranger, "Ruan")
    own, gms = new.scene.items.order_by("position")
    form = {"text": "Corregido", "audience": "unchanged"}
    assert new.stranger.send("post-edit", gms.pk, **form).status_code == 403
    for route in ("post-edit", "post-delete", "post-restore"):
        assert new.stranger.send(route, own.pk, **form).status_code == 302
    assert "Corregido" in new.gm.read_page("scene", new.scene.pk)
    assert "edited by the GM" not in new.gm.read_page("post-history", own.pk)
