import re
from datetime import timedelta
from typing import Any

from django import forms
from django.core.validators import MaxLengthValidator
from django.utils.translation import gettext_lazy as _

from games.core.clock import DAY, HOUR, MINUTE
from rules.text import normalize_name

LONGEST = timedelta(days=365)
MAX_LENGTH = 200
_UNITS = {
    name: seconds
    for seconds, names in {
        1: "s seg sec segundo second",
        MINUTE: "m min minuto minute",
        HOUR: "h hr hora hour",
        DAY: "d dia day",
        7 * DAY: "w sem semana week",
    }.items()
    for singular in names.split()
    for name in (singular, f"{singular}s")
    if name != "ms"
}
_SPOKEN = {
    r"^(media|medio|half an?) ": "0.5 ",
    r"^(una?|an?|one) |^(?=[a-z]+ y medi[ao]$)": "1 ",
    r"^([0-9]+) ?([a-z]+) (y medi[ao]|and a half)$": r"\1.5 \2",
}
_PART = re.compile(r"([0-9]{1,6}(?:[.,][0-9]{1,2})?) ?([a-z]+)\.?(?:,? (?:y |and )?)?")


class DurationField(forms.CharField):
    """A length of time as people say it: `36`, `2 días`, `1 h 30 min`, `1,5 h`."""

    widget = forms.TextInput(attrs={"placeholder": "30 min, 24 h, 3 d"})

    def __init__(self, *, required: bool = False, **kwargs: Any) -> None:
        super().__init__(required=required, **kwargs)

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, timedelta):
            return value
        seconds = int(value.total_seconds())
        unit = next(u for u in ("d", "h", "min", "s") if seconds % _UNITS[u] == 0)
        return f"{seconds // _UNITS[unit]} {unit}"

    def to_python(self, value: Any) -> Any:
        text = super().to_python(value) or ""
        MaxLengthValidator(MAX_LENGTH)(text)
        text = normalize_name(text)
        if not text:
            return None
        for words, number in _SPOKEN.items():
            text = re.sub(words, number, text)
        if re.fullmatch("[0-9.,]+", text):
            text += "h"
        parts = _PART.findall(text)
        if _PART.sub("", text) or not all(unit in _UNITS for _number, unit in parts):
            raise forms.ValidationError(
                _("Write a length of time, such as 30 min, 24 h or 3 d.")
            )
        seconds = sum(float(n.replace(",", ".")) * _UNITS[unit] for n, unit in parts)
        if not 1 <= seconds <= LONGEST.total_seconds():
            raise forms.ValidationError(_("It must be between a second and a year."))
        return timedelta(seconds=round(seconds))
