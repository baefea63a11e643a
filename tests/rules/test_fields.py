"""Numbers and dice, as people type them on a sheet."""
import pytest

from rules.fields import Damage, Metres, Number
from rules.text import RuleError

CREDITS, DAMAGE = Number("", "", 0, -999_999, 999_999), Damage("", "")


@pytest.mark.parametrize(
    "raw, number",
    [("+3", 3), ("− 2", -2), (" 07 ", 7), (4.0, 4), ("12 500", 12_500), ("", 0)],
)
def test_a_number_is_read(raw, number):
    assert CREDITS.clean(raw) == number


@pytest.mark.parametrize(
    "raw", ["1 2", "1.500", "1,5", "3+1", "1e3", True, [1], 10**6]
)
def test_a_doubtful_number_is_refused(raw):
    with pytest.raises(RuleError, match="whole number"):
        CREDITS.clean(raw)


@pytest.mark.parametrize(
    "raw, dice", [("D8", "1d8"), ("2d6 + 1", "2d6+1"), ("1 d 3 - 1", "1d3−1")]
)
def test_damage_is_read(raw, dice):
    assert DAMAGE.clean(raw) == dice == DAMAGE.clean(dice)


@pytest.mark.parametrize("raw", ["1d8 2", "1 2d6", "1d6+1 2", "0d6", "5", "1d6+1d4"])
def test_doubtful_damage_is_refused(raw):
    with pytest.raises(RuleError, match="such as 2d6"):
        DAMAGE.clean(raw)


@pytest.mark.parametrize("raw", [12, "12", "12 m", "12m.", "12 Metros", "12 metres"])
def test_a_distance_may_come_with_its_unit(raw):
    assert Metres("", "").clean(raw) == 12


@pytest.mark.parametrize("raw", ["m", "12 km", "12 mm", "12 pies"])
def test_a_distance_in_another_unit_is_refused(raw):
    with pytest.raises(RuleError, match="whole number"):
        Metres("", "").clean(raw)
