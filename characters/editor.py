"""A form for any schema: a sheet, house rules or notes.

The page carries the document that it started from, so that saving applies only what its
user changed.
"""
import json
from contextlib import contextmanager
from copy import deepcopy
from itertools import count
from typing import Any, Callable, Iterator, Mapping

from django.core.exceptions import PermissionDenied

from characters.merge import NEW_ROW, Conflict, Edit
from rules.schema import (
    Document,
    FieldErrors,
    Schema,
    SchemaError,
    Table,
    apply_defaults,
    clean,
)

REMOVE = "remove"


class Editor:
    def __init__(
        self, schema: Schema, current: Document, posted: Mapping[str, Any] | None = None
    ) -> None:
        self.schema = schema
        # Why the save was denied, where no field is at fault.
        self.denial = ""
        self.sections = {section.key: section for section in schema}
        self.problems: FieldErrors = {}
        self._start_from(current, current)
        if posted:
            self._take(posted)

    def _start_from(self, base: Document, typed: Document) -> None:
        self.base, self.typed = base, deepcopy(typed)
        self.removed: set[str] = set()

    def _take(self, posted: Mapping[str, Any]) -> None:
        try:
            base = clean(self.schema, json.loads(posted["base"]))
        except (KeyError, ValueError, RecursionError):
            base = self.base
        self._start_from(base, base)
        for path in posted:
            self._set(path, posted[path])
        for table in self._get_list_tables():
            blank = self._build_blank_row(table)
            for key, row in list(self.typed[table.key].items()):
                untouched = (
                    row[name] in ("", str(blank[name]), blank[name]) for name in row
                )
                if key.startswith(NEW_ROW) and all(untouched):
                    del self.typed[table.key][key]

    def _set(self, path: str, value: str) -> None:
        section_key, *keys = path.split(".")
        section = self.sections.get(section_key)
        values = self.typed.get(section_key, {})
        if isinstance(section, Table):
            if len(keys) != 2:
                return
            row_id = keys.pop(0)
            if section.rows is None:
                values.setdefault(row_id, self._build_blank_row(section))
                if keys == [REMOVE]:
                    self.removed.add(f"{section_key}.{row_id}")
            values = values.get(row_id, {})
        if len(keys) == 1 and keys[0] in values:
            values[keys[0]] = value

    def _get_list_tables(self) -> list[Table]:
        return [s for s in self.schema if isinstance(s, Table) and s.rows is None]

    def _build_blank_row(self, table: Table) -> dict[str, Any]:
        return {field.key: field.default for field in table.fields}

    def _get_retained_document(self) -> Document:
        return {
            section: {
                key: value
                for key, value in values.items()
                if f"{section}.{key}" not in self.removed
            }
            for section, values in self.typed.items()
        }

    def edit(self, check: Callable[[Document], Any]) -> Edit:
        """Raises Invalid."""
        mine = clean(self.schema, self._get_retained_document())
        check(mine)
        return Edit(self.base, mine)

    def get_current_document(self) -> Document:
        """The document without what is half typed, for working out derived numbers."""
        document = deepcopy(self._get_retained_document())
        try:
            return clean(self.schema, document)
        except SchemaError as invalid:
            for path in invalid.problems:
                section, _dot, rest = path.partition(".")
                if rest:
                    document[section].pop(rest.partition(".")[0], None)
                else:
                    document[section] = {}
        try:
            return clean(self.schema, document)
        except SchemaError:
            return apply_defaults(self.schema, self.base)

    @contextmanager
    def catch_errors(self) -> Iterator[None]:
        try:
            yield
        except SchemaError as invalid:
            self.problems = invalid.problems
            if isinstance(invalid, Conflict):
                self._start_from(invalid.current, invalid.merged)
        except PermissionDenied as error:
            self.denial = str(error)

    def build_spare_row(self, table: Table) -> tuple[str, dict[str, Any]]:
        keys = (f"{NEW_ROW}{number}" for number in count(1))
        key = next(key for key in keys if key not in self.typed[table.key])
        return key, self._build_blank_row(table)
