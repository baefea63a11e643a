"""Editing a sheet, its history, approval and notes, and the house rules."""
import pytest

from characters.models import Review, SheetVersion
from games.actions.roster.characters import transfer_character
from rules.systems import SYSTEMS
from tests.games.sheet_steps import (
    OpenEditor,
    fill_in,
    find_errors,
    get_document,
    open_sheet,
    play_under,
    set_house_rules,
)
from tests.table import get_text

VIGOUR, AGILITY = "aptitudes.vigor.value", "aptitudes.agility.value"
ROPE = {"gear.new:1.name": "Rope"}


def get_aptitudes(person):
    values = get_document(person)["aptitudes"]
    return values["vigor"]["value"], values["agility"]["value"]


def get_gear(person):
    rows = get_document(person)["gear"].values()
    return [(row["name"], row["quantity"]) for row in rows]


def open_both_editors(table):
    return open_sheet(table.player), open_sheet(table.gm, table.player.voice)


@pytest.mark.parametrize("system", SYSTEMS)
def test_saving_an_untouched_sheet_changes_nothing(table, system):
    play_under(table, system)
    table.player.send("ready-made", table.campaign.pk, 0)
    taken = SheetVersion.objects.get().character_id
    fill_in(table.player, {}, taken)
    assert SheetVersion.objects.count() == 1


def test_derived_numbers_follow_the_typing_without_saving(table):
    play_under(table, "nsd20")
    editor = open_sheet(table.player)
    half_typed = {"weapons.new:1.name": "Axe", "abilities.wisdom.score": "1x"}
    assert editor.send({"abilities.constitution.score": "18", **half_typed}) == 200
    assert "4 / 9 / 14" in editor.text and "8 / 70" in editor.text
    assert not SheetVersion.objects.exists()


def test_a_bad_value_is_marked_and_what_was_typed_stays(table):
    editor = open_sheet(table.player)
    assert not editor.save_values({VIGOUR: "19", AGILITY: "4", **ROPE})
    assert "from -5 to 18" in find_errors(editor.text)
    assert not SheetVersion.objects.exists()
    assert editor.save_values({VIGOUR: "+3"})
    assert (get_aptitudes(table.player), get_gear(table.player)) == (
        (3, 4),
        [("Rope", 1)],
    )


def test_a_box_can_be_unticked_and_a_row_removed(table):
    play_under(table, "nsd20")
    fill_in(table.player, {"condition.stunned": "on", **ROPE})
    fill_in(table.player, {"condition.stunned": "", "gear.rope.remove": "on"})
    assert not get_document(table.player)["condition"]["stunned"]
    assert get_gear(table.player) == []


def test_two_people_editing_at_once_lose_nothing(table):
    players, gms = open_both_editors(table)
    assert players.save_values({VIGOUR: "4", **ROPE})
    assert gms.save_values({AGILITY: "2", **ROPE, "gear.new:1.quantity": "3"})
    assert get_aptitudes(table.player) == (4, 2)
    assert get_gear(table.player) == [("Rope", 1), ("Rope", 3)]


def test_a_clash_shows_the_other_value_and_keeps_both_peoples_work(table):
    players, gms = open_both_editors(table)
    assert gms.save_values({VIGOUR: "1", AGILITY: "2"})
    assert not players.save_values({VIGOUR: "4", **ROPE})
    assert "Someone else changed this meanwhile, to: 1" in find_errors(players.text)
    assert get_aptitudes(table.player) == (1, 2)
    assert players.save_values()
    assert (get_aptitudes(table.player), get_gear(table.player)) == (
        (4, 2),
        [("Rope", 1)],
    )


@pytest.mark.parametrize("step", [1, -1], ids=["removed first", "changed first"])
def test_a_row_that_one_removes_and_the_other_changes_is_kept(table, step):
    fill_in(table.player, ROPE)
    first, second = open_both_editors(table)
    edits = [{"gear.rope.remove": "on"}, {"gear.rope.quantity": "5"}][::step]
    assert first.save_values(edits[0]) and not second.save_values(edits[1])
    assert "removed this row" in find_errors(second.text)
    assert second.save_values()
    assert get_gear(table.player) == [("Rope", 5)]


def test_two_edits_that_are_only_wrong_together_are_not_saved(table):
    gun = {"name": "Gun", "damage": "1d6", "capacity": "12", "loaded": "2"}
    fill_in(table.player, {f"weapons.new:1.{key}": gun[key] for key in gun})
    players, gms = open_both_editors(table)
    assert gms.save_values({"weapons.gun.capacity": "6"})
    assert not players.save_values({"weapons.gun.loaded": "10"})
    assert "It holds 6." in find_errors(players.text)


def test_a_form_sent_twice_adds_its_row_once(table):
    editor = open_sheet(table.player)
    assert editor.save_values(ROPE) and editor.save_values(ROPE)
    assert get_gear(table.player) == [("Rope", 1)]


def test_a_sheet_that_is_open_while_the_house_rules_change_still_saves(table):
    editor = open_sheet(table.player)
    hull = {"counters.new:1.name": "Hull", "counters.new:1.start": "9"}
    set_house_rules(table, {"aptitudes.presence.remove": "on", **hull})
    assert editor.save_values({VIGOUR: "4"})
    assert get_aptitudes(table.player) == (4, 0)
    assert get_document(table.player)["counters"] == {"hull": {"value": 9}}


def test_the_longest_lists_fit_in_one_form(table):
    play_under(table, "nsd20")
    rows = [
        ("gear", 150, {"name": "Thing"}),
        ("weapons", 60, {"name": "Axe", "damage": "1d6"}),
        ("feats", 60, {"feat": "dodge"}),
    ]
    typed = {
        f"{section}.new:{number}.{key}": row[key]
        for section, count, row in rows
        for number in range(1, count + 1)
        for key in row
    }
    fill_in(table.player, typed)
    editor = open_sheet(table.player)
    assert not editor.save_values(ROPE) and "At most 150 rows." in find_errors(
        editor.text
    )
    assert editor.save_values({"gear.thing.remove": "on"})


@pytest.fixture
def three_versions(table):
    for typed in ({VIGOUR: "1"}, {AGILITY: "2"}, {VIGOUR: "3"}):
        fill_in(table.player, typed)
    return table.player.voice


def test_the_history_says_who_changed_what(table, three_versions):
    page = table.gm.read_page("sheet-history", three_versions)
    newest = page.partition('id="version-3"')[2].partition("</form>")[0]
    assert "user_player" in newest and "Agility" not in newest
    assert 'Vigour: Value: <del class="help">1</del> → <strong>3<' in newest


def test_the_gm_undoes_one_change_and_later_ones_stay(table, three_versions):
    table.gm.send("sheet-history", three_versions, number=2)
    assert get_aptitudes(table.player) == (3, 0)
    assert SheetVersion.objects.get(number=4).cause == "revert"


def test_a_change_that_was_built_on_needs_the_whole_version(table, three_versions):
    refused = table.gm.send("sheet-history", three_versions, number=1)
    assert "Later changes stand in the way" in get_text(refused)
    assert get_aptitudes(table.player) == (3, 2)
    table.gm.send("sheet-history", three_versions, number=1, whole="on")
    assert get_aptitudes(table.player) == (1, 0)


def test_a_player_reads_the_history_and_cannot_revert(table, three_versions):
    assert "Undo" not in table.player.read_page("sheet-history", three_versions)
    refused = table.player.send("sheet-history", three_versions, number=3)
    assert (refused.status_code, get_aptitudes(table.player)) == (403, (3, 2))


def test_a_sheet_is_returned_with_comments_and_then_approved(table):
    player, ruan = table.player, table.player.voice
    fill_in(player, {VIGOUR: "9"})
    player.send("sheet-submit", ruan)
    assert "Waiting for the GM" in table.gm.read_page("sheet", ruan)
    assert "Say what should change" in get_text(table.gm.send("sheet", ruan, number=1))
    table.gm.send("sheet", ruan, number=1, comment="Too strong")
    page = player.read_page("sheet", ruan)
    assert "Returned for changes" in page and "Too strong" in page

    fill_in(player, {VIGOUR: "4"})
    player.send("sheet-submit", ruan)
    table.gm.send("sheet", ruan, number=2, approve="")
    page = player.read_page("sheet", ruan)
    assert "Approved" in page and "Too strong" not in page
    assert "changed since" not in page


def test_approval_is_of_the_version_that_the_gm_read(table, three_versions):
    table.gm.send("sheet", three_versions, number=2, approve="")
    assert "It has changed since" in table.gm.read_page("sheet", three_versions)


def test_a_player_cannot_approve_their_own_sheet(table, three_versions):
    refused = table.player.send("sheet", three_versions, number=3, approve="")
    assert refused.status_code == 403 and not Review.objects.exists()


def find_visible_secrets(person, character_id):
    routes = "character sheet sheet-edit sheet-history own-notes gm-notes"
    routes = [*routes.split(), "character-download"]
    text = "".join(get_text(person.get(route, character_id)) for route in routes)
    return {word for word in ("SHEET", "MINE", "PLOT") if word in text}


@pytest.fixture
def annotated(table):
    ruan = table.player.voice
    fill_in(table.player, {"background.text": "SHEET"})
    assert OpenEditor(table.player, "own-notes", ruan).save_values(
        {"notes.text": "MINE"}
    )
    assert OpenEditor(table.gm, "gm-notes", ruan).save_values({"notes.text": "PLOT"})
    return ruan


def test_the_sheet_and_each_kind_of_note_have_their_own_readers(table, annotated):
    table.publish()
    read = {
        role: find_visible_secrets(p, annotated)
        for role, p in table.get_people().items()
    }
    assert {role: words for role, words in read.items() if words} == {
        "player": {"SHEET", "MINE"},
        "gm": {"SHEET", "PLOT"},
        "co_gm": {"SHEET", "PLOT"},
    }


def test_a_later_player_gets_the_sheet_and_not_the_notes(table, annotated):
    heir = table.other_player
    transfer_character(
        table.gm.viewer, table.player.campaign_character, player=heir.member
    )
    assert find_visible_secrets(heir, annotated) == {"SHEET"}
    assert find_visible_secrets(table.player, annotated) == set()


def test_two_gms_writing_notes_at_once_each_keep_their_text(table, annotated):
    gms, co_gms = (
        OpenEditor(p, "gm-notes", annotated) for p in (table.gm, table.co_gm)
    )
    assert gms.save_values({"notes.text": "She is the heir"})
    assert not co_gms.save_values({"notes.text": "She is a spy"})
    assert "She is the heir" in find_errors(co_gms.text)
    assert co_gms.fields["notes.text"] == "She is a spy"


def test_renaming_an_aptitude_keeps_every_sheets_value(table):
    fill_in(table.player, {VIGOUR: "4"})
    set_house_rules(table, {"aptitudes.vigor.name": "Brawn"})
    assert "Brawn <b>+4</b>" in table.player.read_page("scene", table.scene.pk)


def test_what_the_gm_removes_stays_on_the_sheet_unused(table):
    fill_in(table.player, {VIGOUR: "4"})
    set_house_rules(table, {"aptitudes.vigor.remove": "on"})
    fill_in(table.player, {AGILITY: "2"})
    assert "so unused: vigor" in table.player.read_page("sheet", table.player.voice)
    assert "aptitude:vigor" not in table.player.read_page("scene", table.scene.pk)
    assert get_aptitudes(table.player) == (4, 2)


@pytest.mark.parametrize(
    "system, section, key",
    [("nsd20", "skills", "search"), ("hipernova", "aptitudes", "agility")],
)
def test_a_row_that_is_removed_and_added_again_is_the_same_row(
    table, system, section, key
):
    """Feats and other campaigns know it by an id that its Spanish name is not."""
    play_under(table, system)
    set_house_rules(table, {f"{section}.{key}.remove": "on"})
    name = {"search": "buscar", "agility": "Agilidad"}[key]
    set_house_rules(table, {f"{section}.new:1.name": name})
    assert f'name="{section}.{key}.' in table.gm.read_page(
        "sheet-edit", table.player.voice
    )


def test_a_campaigns_own_skill_and_feat_reach_the_sheet(table):
    play_under(table, "nsd20")
    skill = {"name": "Xenology", "ability": "wisdom"}
    set_house_rules(table, {f"skills.new:1.{key}": skill[key] for key in skill})
    feat = {"name": "Abducted", "bonus": "3", "target": "skill:xenology"}
    set_house_rules(table, {f"feats.new:1.{key}": feat[key] for key in feat})
    typed = {"skills.xenology.ranks": "2", "feats.new:1.feat": "house:abducted"}
    fill_in(table.player, {"abilities.wisdom.score": "12", **typed})
    assert "Xenology <b>+6</b>" in table.player.read_page("scene", table.scene.pk)


def test_two_gms_edit_the_house_rules_at_once(table):
    first, second, third = (
        OpenEditor(person, "house-rules", table.campaign.pk)
        for person in (table.gm, table.co_gm, table.co_gm)
    )
    assert first.save_values({"counters.new:1.name": "Hull"})
    assert second.save_values({"rules.text": "No time travel"})
    assert not third.save_values({"counters.new:1.name": "HULL"})
    assert "used twice" in find_errors(third.text)
    page = table.player.read_page("house-rules", table.campaign.pk)
    assert "Hull" in page and "No time travel" in page


def test_players_see_that_a_rule_has_been_switched_off(table):
    set_house_rules(table, {"rules.bounds": ""})
    page = table.player.read_page("house-rules", table.campaign.pk)
    assert "Modifiers stop at 5 and 18</span> no" in page


def test_only_a_gm_changes_the_house_rules(table):
    typed = {"rules.text": "Ruan wins", "save": ""}
    refused = table.player.send("house-rules", table.campaign.pk, **typed)
    assert refused.status_code == 403
    assert "Ruan wins" not in table.gm.read_page("house-rules", table.campaign.pk)
