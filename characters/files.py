"""A character as a JSON file. docs/sheets.md describes the format."""
import json
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext

from characters.models import MAX_DESCRIPTION, MAX_NAME
from characters.rulebook import Rulebook
from rules.fields import Choice, LongText, Number, Text
from rules.schema import (
    Document,
    FieldErrors,
    Group,
    SchemaError,
    Table,
    clean,
    sanitize_key,
)
from rules.system import CharacterPreset
from rules.text import Message, format_message

FORMAT, VERSION = "hipernova-character", 1
MAX_BYTES = 1_000_000


@dataclass(frozen=True)
class Portable:
    """A character apart from any campaign."""

    name: str
    description: str
    sheet: Document


def _get_list_sections(rulebook: Rulebook) -> list[str]:
    """The sections whose rows a file holds in order, without their ids."""
    return [s.key for s in rulebook.schema if isinstance(s, Table) and s.rows is None]


def serialize_character(rulebook: Rulebook, character: Portable) -> str:
    lists = _get_list_sections(rulebook)
    sheet = {
        key: list(values.values()) if key in lists else values
        for key, values in character.sheet.items()
    }
    head = {"format": FORMAT, "version": VERSION, "system": rulebook.system.key}
    content = head | {
        "name": character.name,
        "description": character.description,
        "sheet": sheet,
    }
    return json.dumps(content, ensure_ascii=False, indent=2) + "\n"


def parse_character(rulebook: Rulebook, content: bytes) -> Portable:
    """Raises Invalid, with each problem under its field's path."""
    raw = _parse(content)
    version = raw.get("version")
    if type(version) is int and version > VERSION:
        raise SchemaError(
            {"version": Message("The file is from a newer Hipernova than this site's.")}
        )
    key = rulebook.system.key
    head = [
        Number("version", "", None, VERSION, VERSION, required=True),
        Choice("system", "", "", {key: key}, required=True),
        Text("name", "", max_length=MAX_NAME, required=True),
        LongText("description", "", max_length=MAX_DESCRIPTION),
    ]
    sheet = raw.pop("sheet", None)
    try:
        values = clean([Group("file", "", head)], {"file": raw})["file"]
    except SchemaError as invalid:
        raise _replace_error_paths(invalid, "file.", "") from None
    try:
        document = _read_sheet(rulebook, sheet)
    except SchemaError as invalid:
        raise _replace_error_paths(invalid, "", "sheet.") from None
    return Portable(values["name"], values["description"], document)


def _read_sheet(rulebook: Rulebook, raw: Any) -> Document:
    lists, given = _get_list_sections(rulebook), raw if isinstance(raw, dict) else {}
    for key in lists:
        if not isinstance(given.get(key), list | None):
            raise SchemaError({key: Message("This must be a list.")})
    document = clean(rulebook.schema, raw)
    problems: FieldErrors = {}
    character = rulebook.system.character(rulebook.house, document)
    for path, reason in character.find_errors().items():
        section, *rest = path.split(".")
        if section in lists and rest:
            # The file has no ids, so a row is named by its place.
            rest[0] = str(list(document[section]).index(rest[0]) + 1)
        problems[".".join([section, *rest])] = reason
    if problems:
        raise SchemaError(problems)
    return document


def _reject_duplicate_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON would keep the last of two values, and lose the other without a word."""
    values = {}
    for key, value in pairs:
        if key in values:
            raise SchemaError({sanitize_key(key): Message("This name is used twice.")})
        values[key] = value
    return values


def _parse(content: bytes) -> dict[str, Any]:
    if len(content) > MAX_BYTES:
        raise SchemaError({"": Message("This file is too large.")})
    try:
        raw = json.loads(content, object_pairs_hook=_reject_duplicate_keys)
    except SchemaError:
        raise
    except json.JSONDecodeError as error:
        reason = Message(
            "This is not JSON: see line {line}, column {column}.",
            line=error.lineno,
            column=error.colno,
        )
        raise SchemaError({"": reason}) from None
    except (ValueError, RecursionError):
        raise SchemaError({"": Message("This is not JSON saved as UTF-8.")}) from None
    if not isinstance(raw, dict) or raw.pop("format", None) != FORMAT:
        raise SchemaError(
            {"format": Message("This is not a Hipernova character file.")}
        )
    return raw


def _replace_error_paths(invalid: SchemaError, old: str, new: str) -> SchemaError:
    problems = invalid.problems.items()
    return SchemaError(
        {(new + path.removeprefix(old)).rstrip("."): why for path, why in problems}
    )


def build_from_preset(rulebook: Rulebook, ready_made: CharacterPreset) -> Portable:
    sheet = rulebook.read(_translate_value(ready_made.sheet)).sheet
    return Portable(gettext(ready_made.name), gettext(ready_made.description), sheet)


def _translate_value(value: Any) -> Any:
    if isinstance(value, Message):
        return format_message(value, gettext)
    if isinstance(value, dict):
        return {key: _translate_value(each) for key, each in value.items()}
    return list(map(_translate_value, value)) if isinstance(value, list) else value
