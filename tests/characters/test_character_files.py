"""Characters that come in whole or go out: files, copies and the ready-made."""
import json
from pathlib import Path

import pytest
from django.utils import translation
from django.utils.html import escape

from characters.files import MAX_BYTES
from characters.models import Character, Review, SheetVersion
from games.actions.campaigns.settings import create_campaign
from games.models.sheets import Note
from games.selectors.sheets.loading import load_sheet
from rules.systems import SYSTEMS
from tests.games.sheet_steps import (
    OpenEditor,
    download,
    extract_id,
    fill_in,
    find_errors,
    get_document,
    play_under,
    set_house_rules,
    upload,
)
from tests.table import get_text

HEAD = {"format": "hipernova-character", "version": 1, "system": "nsd20", "name": "Ío"}
AXE = {"name": "Axe", "damage": "1d8"}


def build_file(sheet=(), **head):
    content = HEAD | {"sheet": dict(sheet)} | head
    return json.dumps(content, ensure_ascii=False).encode()


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_every_ready_made_can_be_taken_played_and_carried(table, system, language):
    gm = table.gm
    gm.user.language = language
    gm.user.save()
    with translation.override(language):
        play_under(table, system)
    for index, ready_made in enumerate(SYSTEMS[system].ready_made):
        taken = extract_id(gm.send("ready-made", table.campaign.pk, index))
        description = Character.objects.get(pk=taken).description
        assert (description == ready_made.description) == (language == "en")
        page = gm.read_page("sheet", taken)
        assert "Not proficient" not in page and "Sin competencia" not in page
        character = load_sheet(gm.viewer, taken).character
        assert ready_made.is_npc or character.list_warnings() == []
        for pick in character.get_picks().values():
            if pick.is_usual:
                test = pick.attempt({f.key: f.default for f in pick.options}).test
                assert test.roll(lambda sides: 2).report.steps

        content = download(gm, taken)
        assert download(gm, extract_id(upload(gm, content))) == content


def test_only_a_gm_brings_in_npcs(table):
    play_under(table, "nsd20")
    index = [each.is_npc for each in SYSTEMS["nsd20"].ready_made].index(True)
    assert table.player.send("ready-made", table.campaign.pk, index).status_code == 403
    assert upload(table.player, build_file(), "npc-upload").status_code == 403
    npc = extract_id(upload(table.gm, build_file(), "npc-upload"))
    assert table.campaign.campaign_characters.get(pk=npc).is_npc


def test_a_file_keeps_awkward_text_and_the_order_of_rows(table):
    typed = {"background.text": 'Dijo "¡ñam!"\r\n\r\n<b>🚀</b>'}
    for number, name in enumerate(["Zeta", "a.b", "Zeta", "氷"], start=1):
        typed[f"gear.new:{number}.name"] = name
    fill_in(table.player, typed)
    twin = extract_id(upload(table.player, download(table.player, table.player.voice)))
    sheet = get_document(table.player, twin)
    assert sheet == get_document(table.player)
    assert [row["name"] for row in sheet["gear"].values()] == "Zeta a.b Zeta 氷".split()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_short_file_from_a_text_editor_gets_the_defaults(table, encoding):
    play_under(table, "nsd20")
    content = build_file({"weapons": [AXE]}).decode().encode(encoding)
    made = extract_id(upload(table.player, content))
    assert Character.objects.get(pk=made).name == "Ío"
    assert get_document(table.player, made)["abilities"]["wisdom"]["score"] == 10


BAD_FILES = [
    (b'{"format":\n oops}', "line 2, column 2"),
    (build_file().decode().encode("cp1252"), "UTF-8"),
    (b" " * (MAX_BYTES + 1), "too large"),
    (b"[]", "format: This is not a Hipernova"),
    (build_file(version=2), "version: The file is from a newer"),
    (build_file(system="hipernova"), "system: This must be one of: nsd20"),
    (build_file(name=""), "name: This cannot be empty"),
    (build_file(name="x" * 61), "name: At most 60"),
    (json.dumps(HEAD).encode(), "sheet: This must be an object"),
    (build_file({"spells": []}), "sheet.spells: There is no such field"),
    (build_file({"points": 0}), "sheet.points: This must be an object"),
    (build_file({"weapons": [AXE | {"daño": 1}]}), "sheet.weapons.1.daño: There is no"),
    (build_file({"points": {"left": -1}}), "sheet.points.left: A whole number"),
    (build_file({"condition": {"dead": "no"}}), "sheet.condition.dead: This must be"),
    (build_file({"weapons": [AXE, {"name": "Bow"}]}), "sheet.weapons.2.damage"),
    (build_file({"weapons": [AXE] * 61}), "sheet.weapons: At most 60 rows"),
    (build_file({"weapons": {":unarmed": AXE}}), "sheet.weapons: This must be a list"),
    (build_file({"feats": [{"feat": "dodge", "rank": 2}]}), "sheet.feats.1.rank"),
    (build_file({"gear": [{"name": "a\0b"}]}), "sheet.gear.1.name"),
    (
        build_file().replace(b"{}", b'{"gear": [], "gear": []}'),
        "gear: This name is used",
    ),
]


@pytest.mark.parametrize(
    "content, message", BAD_FILES, ids=[message for _, message in BAD_FILES]
)
def test_a_bad_file_names_its_field_and_changes_nothing(table, content, message):
    play_under(table, "nsd20")
    response = upload(table.player, content)
    assert response.status_code == 422
    assert escape(message) in find_errors(get_text(response))
    assert Character.objects.count() == 2 and not SheetVersion.objects.exists()


def test_a_skill_from_another_campaign_is_kept_with_a_warning(table):
    play_under(table, "nsd20")
    made = extract_id(
        upload(table.player, build_file({"skills": {"xenology": {"ranks": 4}}}))
    )
    assert "so unused: xenology" in table.player.read_page("sheet", made)
    set_house_rules(table, {"skills.new:1.name": "Xenology"})
    picks = load_sheet(table.player.viewer, made).character.get_picks()
    assert picks["skill:xenology"].hint == "+4"


def test_a_copy_has_the_sheet_and_none_of_the_tables_business(table):
    player, ruan = table.player, table.player.voice
    for vigour in "34":
        fill_in(player, {"aptitudes.vigor.value": vigour})
    assert OpenEditor(table.gm, "gm-notes", ruan).save_values(
        {"notes.text": "A traitor"}
    )
    table.gm.send("sheet", ruan, number=2, approve="")
    with translation.override("es"):
        elsewhere = create_campaign(player.user, title="Otra")

    copy = extract_id(
        player.send("character-copy", ruan, campaign=elsewhere.campaign.pk)
    )
    assert elsewhere.campaign.campaign_characters.get().pk == copy
    assert download(player, copy) == download(player, ruan)
    kept = [m.objects.filter(character=copy) for m in (SheetVersion, Note, Review)]
    assert [rows.count() for rows in kept] == [1, 0, 0]
    fill_in(player, {"aptitudes.vigor.value": "1"}, copy)
    assert get_document(player)["aptitudes"]["vigor"]["value"] == 4


def test_a_copy_goes_only_where_you_play_under_the_same_system(table):
    for owner, system in [(table.player, "nsd20"), (table.stranger, "hipernova")]:
        there = create_campaign(owner.user, title="Otra", system=system).campaign
        response = table.player.send(
            "character-copy", table.player.voice, campaign=there.pk
        )
        assert response.status_code == 422 and not there.campaign_characters.exists()


def test_the_manuals_example_is_a_good_file(table):
    play_under(table, "nsd20")
    manual = Path(__file__).parents[2] / "docs" / "sheets.md"
    example = manual.read_bytes().partition(b"```json")[2].partition(b"```")[0]
    made = extract_id(upload(table.player, example))
    picks = load_sheet(table.player.viewer, made).character.get_picks()
    assert (picks["skill:pilot"].hint, picks["weapon:flare-gun"].hint) == ("+9", "+3")
