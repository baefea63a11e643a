import json

from games.actions.members.membership import leave, remove_member
from games.actions.roster.characters import update_character
from tests.games.sheet_steps import play_under
from tests.games.writing_steps import compose, edit, wrap_secret
from tests.table import BLIND, GM_ONLY, build_audience_request


def test_the_download_holds_what_its_owner_wrote_and_rolled(table):
    ruan = table.player
    edit(ruan, ruan.create_post("Uno"), "Dos")
    ruan.roll_notation(reason="Saltar")
    compose(ruan, "draft", text="A medias")
    data = json.loads(ruan.read_page("account-download"))
    assert data["account"]["username"] == "user_player"
    sections = ("posts", "earlier_versions", "drafts")
    assert [row["text"] for s in sections for row in data[s]] == [
        "Dos",
        "Uno",
        "A medias",
    ]
    assert [roll["reason"] for roll in data["rolls"]] == ["Saltar"]
    assert [character["name"] for character in data["characters"]] == ["Ruan"]


def test_it_holds_no_secret_of_anothers_and_no_password(table):
    ruan = table.player
    ruan.roll_notation(reason="CASIOPEA", to=BLIND)
    table.gm.create_post("CASIOPEA", to=build_audience_request(ruan))
    item = ruan.create_post("Mío")
    remove_member(table.gm.viewer, ruan.member)
    edit(table.gm, item, f"Mío {wrap_secret('Hazel')}")
    text = ruan.read_page("account-download")
    assert "Mío" in text and "CASIOPEA" not in text and ruan.user.password not in text


def test_it_holds_the_rolls_and_characters_of_a_campaign_that_was_left(table):
    ruan = table.player
    play_under(table, "nsd20")
    ruan.update_sheet({"points.left": 3})
    ruan.roll_notation(reason="Saltar")
    ruan.roll_notation(reason="Robar", to=GM_ONLY)
    ruan.roll_notation(reason="CASIOPEA", to=BLIND)
    leave(ruan.viewer)
    update_character(
        table.gm.viewer, ruan.campaign_character, name="Otro", description="CASIOPEA"
    )
    table.gm.update_sheet({"points.left": 1}, voice=ruan.voice)
    text = ruan.read_page("account-download")
    data = json.loads(text)
    assert [roll["reason"] for roll in data["rolls"]] == ["Saltar", "Robar"]
    (character,) = data["former_characters"]
    assert (character["name"], character["sheet"]["points"]["left"]) == ("Ruan", 3)
    assert "CASIOPEA" not in text
