import csv
from collections import Counter
from io import StringIO

import pytest

from games.selectors.dice.roll_statistics import (
    Faces,
    RollStatistics,
    calculate_chi_squared_tail,
    calculate_roll_statistics,
)
from tests.games.gm_steps import load_dice
from tests.table import BLIND


@pytest.mark.parametrize(
    "value, degrees, tail",
    [
        (3.841, 1, 0.05),
        (5.991, 2, 0.05),
        (11.070, 5, 0.05),
        (15.086, 5, 0.01),
        (30.144, 19, 0.05),
        (43.820, 19, 0.001),
        (0, 4, 1),
    ],
)
def test_the_tail_agrees_with_the_printed_tables(value, degrees, tail):
    assert calculate_chi_squared_tail(value, degrees) == pytest.approx(tail, rel=1e-3)


def test_faces_are_judged_only_once_each_is_expected_five_times():
    assert Faces(6, Counter({6: 29})).chance is None
    assert Faces(6, Counter(dict.fromkeys(range(1, 7), 5))).chance == pytest.approx(1)
    # 60 heads in 100 tosses is two standard deviations.
    assert Faces(2, Counter({1: 60, 2: 40})).chance == pytest.approx(0.0455, rel=1e-3)


def test_luck_is_measured_in_standard_deviations():
    luck = RollStatistics()
    for face in [2] * 60 + [1] * 40:
        luck.add(2, face)
    assert (luck.mean, luck.margin) == pytest.approx((0.6, 0.098))
    assert luck.chance == pytest.approx(0.0455, rel=1e-3)


def test_a_reader_counts_only_the_dice_that_they_may_see(table):
    with load_dice(6, 1, 20, 3):
        table.player.roll_notation("2d6kh1")
        table.other_player.roll_notation("1d20")
        table.player.roll_notation("1d6", to=BLIND)
    characters, (d6, d20) = calculate_roll_statistics(table.player.viewer)
    means = [(name, luck.mean) for name, luck in characters.items()]
    assert means == [("Hazel", 1), ("Ruan", 0.5)]
    assert (d6.counts, d20.counts) == ({1: 1, 6: 1}, {20: 1})
    assert calculate_roll_statistics(table.gm.viewer)[0]["Ruan"].count == 3


@pytest.mark.parametrize(
    "faces, reading",
    [([6] * 5, "Too few"), ([1, 2, 3, 4, 5, 6] * 5, "Ordinary"), ([6] * 30, "Very un")],
)
def test_the_page_says_what_the_dice_show_in_plain_words(table, faces, reading):
    with load_dice(*faces):
        table.player.roll_notation(f"{len(faces)}d6")
    assert table.player.read_page("luck", table.campaign.pk).count(reading) == 2


def read_spreadsheet(person, delimiter=","):
    text = person.read_page("dice-csv", person.table.campaign.pk)
    assert text.startswith("\ufeff")
    return list(csv.reader(StringIO(text[1:], newline=""), delimiter=delimiter))


def test_the_spreadsheet_has_a_row_for_each_entry_and_nothing_of_a_sealed_one(table):
    with load_dice(3, 4, 20):
        table.player.roll_notation("2d6-10 >= 1", reason='Añil; "sí",\nno')
        table.player.roll_notation(reason="Oculto", to=BLIND)
    header, _opened, roll, sealed = read_spreadsheet(table.player)
    row = dict(zip(header, roll, strict=True))
    assert row["Reason"] == 'Añil; "sí",\nno' and row["Character"] == "Ruan"
    assert (row["Dice"], row["Total"], row["Outcome"]) == ("d6=3 d6=4", "-3", "Failure")
    assert [cell for cell in sealed if cell] == ["2", "sealed"]


def test_in_spanish_the_spreadsheet_has_semicolons(table):
    table.player.user.language = "es"
    table.player.user.save()
    assert read_spreadsheet(table.player, ";")[0][:2] == ["Entrada", "Escena"]


def test_no_text_in_the_spreadsheet_starts_like_a_formula(table):
    reasons = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1"]
    for reason in reasons:
        table.player.roll_notation("-1d6+9", reason=reason)
    rows = read_spreadsheet(table.player)[2:]
    assert [row[5] for row in rows] == [f"'{reason}" for reason in reasons]
    assert all(row[6].startswith("'-") for row in rows)
