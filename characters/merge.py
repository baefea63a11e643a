"""Two people's changes to one document, put together value by value."""
from dataclasses import dataclass
from typing import Any, Callable

from rules.schema import (
    Document,
    FieldErrors,
    Schema,
    SchemaError,
    generate_row_id,
    iter_fields,
)
from rules.text import Message

# Rows that a form has added, which get their lasting id when they are saved.
NEW_ROW = "new:"
_ABSENT: Any = object()


class Conflict(SchemaError):
    """`merged` holds both people's work, with mine where they clash."""

    def __init__(
        self, problems: FieldErrors, merged: Document, current: Document
    ) -> None:
        super().__init__(problems)
        self.merged, self.current = merged, current


@dataclass(frozen=True)
class Edit:
    """What someone started from, and what they made of it."""

    base: Document
    mine: Document

    def apply_to(
        self, current: Document, schema: Schema, check: Callable[[Document], Any]
    ) -> Document:
        clashes: list[str] = []
        merged = _merge(
            self.base, self._assign_permanent_ids(current), current, "", clashes
        )
        if clashes:
            raise Conflict(_explain(clashes, schema, current), merged, current)
        try:
            check(merged)
        except SchemaError as invalid:
            raise Conflict(invalid.problems, merged, current) from None
        return merged

    def _assign_permanent_ids(self, current: Document) -> Document:
        document: Document = {}
        for section, rows in self.mine.items():
            named: Document = document.setdefault(section, {})
            for key, row in rows.items():
                if key.startswith(NEW_ROW):
                    # An equal row that is there already is this one, sent twice.
                    theirs = {
                        k for k, other in current[section].items() if other != row
                    }
                    taken = {*rows, *named, *theirs}
                    key = generate_row_id(next(iter(row.values())), taken)
                named[key] = row
        return document


def _merge(base: Any, mine: Any, theirs: Any, path: str, clashes: list[str]) -> Any:
    if mine == base:
        return theirs
    if theirs in (base, mine):
        return mine
    if not (isinstance(mine, dict) and isinstance(theirs, dict)):
        clashes.append(path)
        return theirs if mine is _ABSENT else mine
    sides = {} if base is _ABSENT else base, mine, theirs
    merged = {}
    for key in theirs | mine:
        old, my, their = (side.get(key, _ABSENT) for side in sides)
        merged[key] = _merge(old, my, their, f"{path}.{key}".lstrip("."), clashes)
    return {key: value for key, value in merged.items() if value is not _ABSENT}


def _explain(clashes: list[str], schema: Schema, current: Document) -> FieldErrors:
    values = {
        path: field.describe(value)
        for path, _, field, value in iter_fields(schema, current)
    }
    return {
        path: Message(
            "Someone else changed this meanwhile, to: {value}", value=values[path]
        )
        if path in values
        else Message("One of you removed this row while the other changed it.")
        for path in clashes
    }
