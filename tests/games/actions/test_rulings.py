import pytest

from games.actions.roll_requests.requesting import ResolutionMode
from games.models.dice import Roll
from games.selectors.sheets.loading import load_sheet
from tests.games.gm_steps import (
    AGILITY,
    add_weapons,
    apply_ruling,
    get_entry,
    get_states,
    list_acting,
    list_narration,
    list_pending,
    load_dice,
    request_roll,
    roll_answer,
    start_fight,
    submit_action,
)
from tests.games.sheet_steps import (
    find_errors,
    get_document,
    get_last_entry,
    set_house_rules,
)
from tests.table import get_text

OUTCOMES = {"success": "Yes", "failure": "No"}


def overrule(table, roll, **data):
    return table.gm.send("roll-rule", roll.pk, **data)


def undo(table, voice, number=None, **data):
    number = number or load_sheet(table.gm.viewer, voice).number
    return table.gm.send(
        "character-rule", voice, undo=number, scene=table.scene.pk, **data
    )


def test_overruling_adds_one_entry_and_leaves_the_roll_as_it_fell(table):
    roll = roll_answer(table.player, request_roll(table, outcomes=OUTCOMES), 3)
    before = list(table.campaign.entries.order_by("seq").values_list("body", flat=True))
    for _click in range(2):
        overrule(table, roll, grade="success", reason="The rope holds")
    *old, _new = table.campaign.entries.order_by("seq").values_list("body", flat=True)
    assert old == before
    ruling = get_last_entry(table)
    assert (ruling["entry"], ruling["grade"]) == (roll.roll.entry.seq, "success")
    assert list_narration(table) == ["No", "Yes"]
    page = table.player.read_page("scene", table.scene.pk)
    assert "Overruled by the GM: Success" in page and "The rope holds" in page


def test_overruling_needs_a_reason(table):
    roll = roll_answer(table.player, request_roll(table), 3)
    assert "reason" in find_errors(get_text(overrule(table, roll, grade="success")))
    assert Roll.objects.get(pk=roll.pk).overruled_as == ""


def test_a_grade_with_the_same_text_is_not_narrated_again(table):
    roll = roll_answer(table.player, request_roll(table, outcomes=OUTCOMES), 15)
    overrule(table, roll, grade="critical", reason="With style")
    assert list_narration(table) == ["Yes"]


def test_a_partial_success_waits_for_its_cost(table):
    table.player.update_sheet({"aptitudes.agility.value": 1})
    with load_dice(12):
        roll = table.player.roll_from_sheet(AGILITY, ladder="narrative")
    assert list_pending(table) == [("GM", "ruling")]
    overrule(table, roll, reason="You drop the torch")
    assert list_pending(table) == []
    assert "The cost of entry 1" in table.player.read_page("scene", table.scene.pk)


def test_a_ruling_has_the_readers_of_its_roll(table):
    overrule(
        table,
        roll_answer(table.player, request_roll(table, is_private=True), 3),
        reason="Hm",
    )
    ruling = table.scene.items.latest("position")
    assert get_entry(ruling)["reason"] == "Hm"
    assert table.get_readers(ruling) == {"gm", "co_gm", "player"}


@pytest.fixture
def standing(table):
    for person in (table.player, table.other_player):
        person.update_sheet({"aptitudes.agility.value": 1})
    roll = roll_answer(table.player, request_roll(table), 15)
    overrule(table, roll, stands="on")
    return roll


def test_a_success_stands_for_one_character_check_and_scene(table, standing):
    with load_dice():
        assert get_entry(table.player.roll_from_sheet(AGILITY))["grade"] == "success"
    with load_dice(2, 2, 2):
        table.player.roll_from_sheet("aptitude:vigor")
        table.other_player.roll_from_sheet(AGILITY)
        table.player.roll_from_sheet(
            AGILITY, scene=table.create_private_scene(table.player)
        )


@pytest.mark.parametrize(
    "route, data",
    [("success-end", {}), ("roll-rule", {"grade": "failure", "reason": "No"})],
)
def test_a_success_stands_until_the_gm_ends_it(table, standing, route, data):
    before = table.campaign.entries.count()
    for _click in range(2):
        table.gm.send(route, standing.pk, **data)
    assert table.campaign.entries.count() == before + 1
    with load_dice(2):
        assert get_entry(table.player.roll_from_sheet(AGILITY))["grade"] == "failure"


@pytest.mark.parametrize(
    "face, error", [(2, "Only a success"), (15, "Reveal the roll")]
)
def test_neither_a_failure_nor_a_blind_roll_can_stand(table, face, error):
    with load_dice(face):
        request_roll(table, way=ResolutionMode.BLIND)
    roll = table.scene.items.latest("position")
    assert error in find_errors(get_text(overrule(table, roll, stands="on")))


def test_a_hint_is_a_whisper_that_is_paid_for_once_and_only_if_granted(table):
    add_weapons(table)
    refused = table.player.roll_from_sheet("hint")
    granted = table.player.roll_from_sheet("hint")
    table.gm.send("dismiss", refused.pk)
    assert get_document(table.player)["points"]["left"] == 2
    for _click in range(2):
        table.gm.send("hint", granted.pk, text="Look up")
    assert (get_document(table.player)["points"]["left"], list_pending(table)) == (
        1,
        [],
    )
    whisper = table.scene.items.get(post__text="Look up")
    assert table.get_readers(whisper) == {"gm", "co_gm", "player"}


def test_damage_states_healing_and_points_are_each_an_entry(table):
    add_weapons(table)
    ruan, before = table.player.voice, table.campaign.entries.count()
    apply_ruling(table, ruan, "damage", amount=3)
    apply_ruling(table, ruan, "damage", amount=49)
    apply_ruling(table, ruan, "state", state="shaken")
    assert get_states(table, ruan) == [
        "Wounds: 1",
        "Badly wounded",
        "Stunned",
        "Shaken",
    ]
    apply_ruling(table, ruan, "heal", wounds=5, stunned="on")
    apply_ruling(table, ruan, "points", amount=3)
    assert get_states(table, ruan) == ["Badly wounded", "Shaken"]
    assert get_document(table.player)["points"]["left"] == 5
    assert table.campaign.entries.count() == before + 5


def test_a_ruling_reaches_its_characters_open_sheet_and_no_other(table, pages):
    add_weapons(table)
    pages.open("Ruan's", table.player)
    pages.open("Hazel's", table.other_player)
    frames = pages.capture_frames(
        lambda: apply_ruling(table, table.player.voice, "damage", amount=3)
    )
    assert frames.keys() == {"Ruan's"}


def test_a_counter_changes_once_for_a_repeated_click(table):
    set_house_rules(table, {"counters.new:1.name": "Hull", "counters.new:1.start": 10})
    for _click in range(2):
        apply_ruling(table, table.player.voice, "counters.hull.value", amount=-3)
    assert get_document(table.player)["counters"]["hull"]["value"] == 7


def test_undoing_a_blow_restores_the_sheet_and_keeps_the_roll(table):
    start_fight(table)
    table.player.update_sheet({"defence.threshold": -10})
    before, ruan = get_document(table.player), table.player.voice
    submit_action(table.gm, "Guard", "weapon:knife", 15, 2, at="Ruan", do="act")
    assert list_acting(table) == ["Hazel"] and ("Ruan", "roll") in list_pending(table)
    for _click in range(2):
        undo(table, ruan, number=3)
    assert get_document(table.player) == before and (
        "Ruan",
        "roll",
    ) not in list_pending(table)
    assert "Ruan: Dying" in table.player.read_page("scene", table.scene.pk)


def test_an_undo_from_a_stale_page_changes_nothing(table):
    add_weapons(table)
    ruan = table.player.voice
    apply_ruling(table, ruan, "damage", amount=3)
    apply_ruling(table, ruan, "points", amount=1)
    assert "has changed since" in find_errors(get_text(undo(table, ruan, number=2)))
    assert load_sheet(table.gm.viewer, ruan).number == 3


def test_a_mangled_undo_is_no_server_error(table):
    add_weapons(table)
    assert undo(table, table.player.voice, number="x", apply="").status_code == 422


def test_a_sheet_with_nothing_to_rule_on_asks_for_no_reason(table):
    page = table.gm.read_page("character-rule", table.player.voice)
    assert "no counters" in page and 'name="reason"' not in page
