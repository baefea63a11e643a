from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.access.viewer import Viewer
from games.access.visibility import (
    select_visible_campaign_characters,
    select_visible_scenes,
)
from games.core.search_text import parse_phrases
from games.web.common.helpers import DayField

MAX_QUERY = 500


class _QueryField(forms.Field):
    widget = forms.TextInput({"type": "search", "maxlength": MAX_QUERY})

    def to_python(self, value: Any) -> list[tuple[str, ...]]:
        return parse_phrases((value or "")[:MAX_QUERY])


def _start_of(day: date) -> datetime:
    return datetime.combine(day, time(), timezone.get_current_timezone())


class SearchForm(forms.Form):
    q = _QueryField(label=_("Words, or a “phrase in quotes”"), required=False)
    since = DayField(label=_("From"), required=False)
    until = DayField(label=_("Until"), required=False)

    def __init__(self, *args: Any, viewer: Viewer | None = None) -> None:
        super().__init__(*args)
        if viewer is None:
            return
        characters = select_visible_campaign_characters(viewer).filter(is_extra=False)
        options = {
            "character": (
                _("Character"),
                characters.order_by("character__name").values_list(
                    "pk", "character__name"
                ),
            ),
            "scene": (
                _("Scene"),
                select_visible_scenes(viewer)
                .order_by("position")
                .values_list("pk", "title"),
            ),
        }
        for name, (label, choices) in options.items():
            self.fields[name] = forms.ChoiceField(
                label=label, choices=[("", _("Any")), *choices], required=False
            )

    def build_filters(self) -> Q:
        data = self.cleaned_data
        lookups = {
            "character": data.get("character"),
            "scene": data.get("scene"),
            "created_at__gte": data["since"] and _start_of(data["since"]),
            "created_at__lt": data["until"] and _start_of(data["until"] + timedelta(1)),
        }
        return Q(
            **{f"post__item__{key}": value for key, value in lookups.items() if value}
        )
