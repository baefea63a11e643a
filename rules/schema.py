"""The shape of a sheet or of house rules. Forms, files and merges follow from it.

A document is `{section: values}` for a Group, and `{section: {row id: values}}` for a
Table. A value's path joins those keys with dots: `weapons.blaster.damage`.
"""
import re
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Container, Iterator, Sequence

from rules.fields import ID_PATTERN, Choice, Field
from rules.text import DisplayText, Message, RuleError, normalize_name

Document = dict[str, Any]
# Reasons by path.
FieldErrors = dict[str, DisplayText]


@dataclass(frozen=True)
class Group:
    key: str
    label: DisplayText
    fields: Sequence[Field]
    help: DisplayText = ""


@dataclass(frozen=True)
class Row:
    label: DisplayText
    help: DisplayText = ""
    defaults: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Table(Group):
    """The rows that the rules fix or, with none given, a list that people add to."""

    rows: dict[str, Row] | None = None
    max_rows: int = 60

    def get_label(self, row_id: str, values: dict[str, Any]) -> DisplayText:
        if self.rows is None:
            first = self.fields[0]
            return first.describe(values.get(first.key))
        return self.rows[row_id].label if row_id in self.rows else row_id


Schema = Sequence[Group]


class SchemaError(ValueError):
    def __init__(self, problems: FieldErrors) -> None:
        super().__init__(problems)
        self.problems = problems


def generate_row_id(name: Any, taken: Container[str]) -> str:
    """From the name, so that one campaign's skill matches another's."""
    slug = re.sub(r"\W+", "-", normalize_name(str(name))).strip("-")[:40] or "row"
    ids = (f"{slug}-{number}" if number > 1 else slug for number in count(1))
    return next(row_id for row_id in ids if row_id not in taken)


def sanitize_key(key: str) -> str:
    """A file's own key, fit to be shown in a message."""
    return repr(key)[1:-1][:80]


def clean(schema: Schema, raw: Any) -> Document:
    """The whole document, with defaults for what is absent. Raises Invalid."""
    reader = _Reader()
    given = reader.mapping(raw, "", {section.key for section in schema})
    document = {
        section.key: reader.section(section, given.get(section.key))
        for section in schema
    }
    if reader.problems:
        raise SchemaError(reader.problems)
    return document


def apply_defaults(schema: Schema, stored: Document) -> Document:
    """A document that was clean once, with defaults for what the rules added since."""
    document = {}
    for section in schema:
        given = stored.get(section.key, {})
        defaults = {field.key: field.default for field in section.fields}
        if isinstance(section, Table):
            fixed = {key: row.defaults for key, row in (section.rows or {}).items()}
            rows = fixed | given
            document[section.key] = {key: defaults | rows[key] for key in rows}
        else:
            document[section.key] = defaults | given
    return document


def iter_fields(
    schema: Schema, document: Document
) -> Iterator[tuple[str, DisplayText, Field, Any]]:
    """Each value with its path, a label that stands alone, and its field."""
    for section in schema:
        values = document[section.key]
        if not isinstance(section, Table):
            for field_ in section.fields:
                path = f"{section.key}.{field_.key}"
                yield path, field_.label, field_, values[field_.key]
            continue
        for row_id, row in values.items():
            name = section.get_label(row_id, row)
            for field_ in section.fields:
                label = Message("{name}: {what}", name=name, what=field_.label)
                path = f"{section.key}.{row_id}.{field_.key}"
                yield path, label, field_, row[field_.key]


def find_unknown_keys(schema: Schema, document: Document) -> list[str]:
    """What the document holds that these rules do not know: kept, but unused."""
    rows = [
        row_id
        for table in schema
        if isinstance(table, Table) and table.rows is not None
        for row_id, row in document[table.key].items()
        if row_id not in table.rows and any(row.values())
    ]
    return rows + [
        value
        for _path, _label, field_, value in iter_fields(schema, document)
        if isinstance(field_, Choice) and value and value not in field_.choices
    ]


class _Reader:
    def __init__(self) -> None:
        self.problems: FieldErrors = {}

    def mapping(self, raw: Any, path: str, known: Container[str] | None = None) -> dict:
        if not isinstance(raw, dict):
            self.problems[path] = Message("This must be an object with named values.")
            return {}
        for key in raw:
            if not ID_PATTERN.fullmatch(key) or known is not None and key not in known:
                place = f"{path}.{sanitize_key(key)}".lstrip(".")
                self.problems[place] = Message("There is no such field.")
        return raw

    def values(
        self, fields: Sequence[Field], raw: Any, path: str, defaults: dict[str, Any]
    ) -> dict[str, Any]:
        given = defaults | self.mapping(raw, path, {field.key for field in fields})
        values = {}
        for field_ in fields:
            try:
                values[field_.key] = field_.clean(given.get(field_.key, field_.default))
            except RuleError as refusal:
                self.problems[f"{path}.{field_.key}"] = refusal.reason
        return values

    def section(self, section: Group, raw: Any) -> dict[str, Any]:
        if raw in (None, []):
            raw = {}
        if not isinstance(section, Table):
            return self.values(section.fields, raw, section.key, {})
        fixed = section.rows or {}
        if isinstance(raw, (list, dict)) and len(raw) > section.max_rows + len(fixed):
            self.problems[section.key] = Message(
                "At most {limit} rows.", limit=section.max_rows
            )
            return {}
        if isinstance(raw, list) and section.rows is None:
            return self._convert_list(section, raw)
        given: dict = dict.fromkeys(fixed, {}) | self.mapping(raw, section.key)
        return {
            key: self.values(
                section.fields,
                given[key],
                f"{section.key}.{key}",
                fixed[key].defaults if key in fixed else {},
            )
            for key in given
            if ID_PATTERN.fullmatch(key)
        }

    def _convert_list(self, table: Table, raw: list) -> dict[str, Any]:
        """A file lists its rows without ids."""
        rows: dict[str, Any] = {}
        for number, given in enumerate(raw, start=1):
            row = self.values(table.fields, given, f"{table.key}.{number}", {})
            rows[generate_row_id(row.get(table.fields[0].key), rows)] = row
        return rows


def flatten(document: Document, prefix: str = "") -> dict[str, Any]:
    """Return each value of `document` by its dotted path."""
    values: dict[str, Any] = {}
    for key, value in document.items():
        if isinstance(value, dict):
            values |= flatten(value, f"{prefix}{key}.")
        else:
            values[prefix + key] = value
    return values
