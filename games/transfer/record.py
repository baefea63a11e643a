"""One JSON object from an archive. What is wrong with it is refused by its place."""
import re
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any, Callable, Iterator, Mapping, TypeVar

from django.core.exceptions import ValidationError
from django.db import DatabaseError, models
from django.utils.dateparse import parse_datetime
from django.utils.translation import gettext as _

from characters import files
from games.transfer.format import FIELDS
from games.transfer.zips import build_malformed_error, encode

T = TypeVar("T")
MAX_TEXT = 200_000
# The largest is a sheet, which a character file of this size can bring in.
MAX_JSON = files.MAX_BYTES
_LARGEST = {models.BigIntegerField: 2**53, models.PositiveSmallIntegerField: 1_000}
# No database stores a null, and half of a surrogate pair is not UTF-8.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Record:
    def __init__(self, values: Any, place: str) -> None:
        if not isinstance(values, dict):
            raise build_malformed_error(place)
        self.values, self.place = values, place

    def require(self, condition: Any, name: str) -> None:
        if not condition:
            raise build_malformed_error(f"{self.place}: {name}")

    def get(self, name: str, kind: type[T]) -> T:
        value = self.values.get(name)
        self.require(type(value) is kind, name)
        return value  # type: ignore[return-value]

    def text(self, name: str, limit: int = MAX_TEXT) -> str:
        text = self.get(name, str)
        self.require(len(text) <= limit and not _UNSTORABLE.search(text), name)
        return text

    def get_timestamp(self, name: str, parse: Callable[[str], Any]) -> datetime:
        with self.catch_malformed(name):
            moment = parse(self.get(name, str))
        self.require(moment and moment.tzinfo and 1970 <= moment.year < 3000, name)
        return moment

    def json(self, name: str) -> dict[str, Any]:
        with self.catch_malformed(name):
            text = encode(self.get(name, dict))
        # Escaped backslashes go first: a typed "\\u0000" is not a null.
        has_null = "\\u0000" in text.replace("\\\\", "")
        is_storable = not (has_null or _UNSTORABLE.search(text))
        self.require(len(text) <= MAX_JSON and is_storable, name)
        return self.values[name]

    def get_object(self, name: str) -> "Record":
        return Record(self.values.get(name), f"{self.place}: {name}")

    def get_optional_object(self, name: str) -> "Record | None":
        return None if self.values.get(name) is None else self.get_object(name)

    def get_list(self, name: str, limit: int) -> list["Record"]:
        values = self.get(name, list)
        if len(values) > limit:
            message = _("The archive has more than %(limit)d of: %(place)s.")
            raise ValidationError(message, params={"limit": limit, "place": name})
        return [Record(v, f"{self.place}: {name} {n}") for n, v in enumerate(values, 1)]

    def get_choice(self, name: str, things: Mapping[Any, T]) -> T:
        return self.get_referenced(self.values.get(name), things, name)

    def get_referenced(self, key: Any, things: Mapping[Any, T], name: str) -> T:
        self.require(isinstance(key, (str, int, type(None))) and key in things, name)
        return things[key]

    def _parse_value(self, name: str, field: Any) -> Any:
        if isinstance(field, models.BooleanField):
            return self.get(name, bool)
        if isinstance(field, models.JSONField):
            return self.json(name)
        if isinstance(field, models.DateTimeField):
            return self.get_timestamp(name, parse_datetime)
        if isinstance(field, models.DurationField):
            seconds = self.values.get(name)
            self.require(
                seconds is None or type(seconds) in (int, float) and 1 <= seconds < 1e8,
                name,
            )
            return seconds and timedelta(seconds=seconds)
        if isinstance(field, models.IntegerField):
            value: Any = self.get(name, int)
            largest = _LARGEST.get(type(field), 10**9)
            least = -largest if type(field) is models.IntegerField else 0
            self.require(least <= value <= largest, name)
        else:
            value = self.text(name, field.max_length or MAX_TEXT)
            self.require(value.strip() or field.blank, name)
        self.require(
            not field.choices or value in dict(field.choices) or value == "", name
        )
        return value

    def build_model(self, model: type[T], **links: Any) -> T:
        meta = model._meta  # type: ignore[attr-defined]
        values = {
            field: self._parse_value(key, meta.get_field(field))
            for key, field in FIELDS[model].items()
        }
        return model(**values, **links)

    @contextmanager
    def catch_malformed(self, name: str) -> Iterator[None]:
        """For code that expects our own data, and may fail in any way on this."""
        try:
            yield
        except (DatabaseError, OSError):
            raise
        except Exception:
            raise build_malformed_error(f"{self.place}: {name}") from None
