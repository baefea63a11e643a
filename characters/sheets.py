"""A character's sheet and its history. The caller serialises the writers."""
from copy import deepcopy
from dataclasses import dataclass
from typing import Collection

from django.db.models import OuterRef, QuerySet, Subquery

from characters import models
from characters.compiled_query import compile_query
from characters.merge import Edit
from characters.models import Cause, SheetVersion
from characters.rulebook import Rulebook, serialize_document
from rules.schema import Document, iter_fields
from rules.sheet_rules import Changes, SheetRules
from rules.text import DisplayText, Message

_LATEST = 2**31 - 1


@compile_query
def _select_versions(*, character_id: str, upto: int) -> QuerySet:
    versions = SheetVersion.objects.filter(character=character_id, number__lte=upto)
    return versions.order_by("-number").values_list("number", "document")[:1]


@compile_query
def _select_latest(*, character_ids: list[str]) -> QuerySet:
    latest = SheetVersion.objects.filter(character=OuterRef("pk")).order_by("-number")
    return models.Character.objects.filter(pk__in=character_ids).values_list(
        "pk",
        Subquery(latest.values("number")[:1]),
        Subquery(latest.values("document")[:1]),
    )


@dataclass(frozen=True)
class Difference:
    label: DisplayText
    before: DisplayText
    after: DisplayText

    def describe(self) -> Message:
        return Message(
            "{name}: {old} → {new}", name=self.label, old=self.before, new=self.after
        )


@dataclass(frozen=True)
class Sheet:
    rulebook: Rulebook
    character_id: str
    # Zero for a sheet that nobody has filled in.
    number: int
    character: SheetRules

    @classmethod
    def load(
        cls, rulebook: Rulebook, character_id: str, number: int | None = None
    ) -> "Sheet":
        upto = _LATEST if number is None else number
        versions = _select_versions(character_id=character_id, upto=upto)
        found, stored = versions[0] if versions else (0, "{}")
        return cls(rulebook, character_id, found, rulebook.open(stored))

    @classmethod
    def load_many(
        cls, rulebook: Rulebook, character_ids: Collection[str]
    ) -> dict[str, "Sheet"]:
        return {
            pk: cls(rulebook, pk, number or 0, rulebook.open(stored or "{}"))
            for pk, number, stored in _select_latest(character_ids=list(character_ids))
        }

    @property
    def document(self) -> Document:
        return self.character.sheet

    @property
    def is_down(self) -> bool:
        """Whether the character could take no turn in a fight, as when unconscious."""
        return self.rulebook.system.fighter(
            "", "", self.character, {}, False, False
        ).is_down

    def replace_document(self, document: Document) -> "Sheet":
        """Return this version as it would be with `document`. Nothing is saved."""
        character = self.rulebook.open(serialize_document(document))
        return Sheet(self.rulebook, self.character_id, self.number, character)

    def replace(self, document: Document, *, author_name: str, cause: Cause) -> "Sheet":
        if document == self.document and self.number:
            return self
        stored = serialize_document(document)
        SheetVersion.objects.create(
            character_id=self.character_id,
            number=self.number + 1,
            document=stored,
            author_name=author_name,
            cause=cause,
        )
        character = self.rulebook.open(stored)
        return Sheet(self.rulebook, self.character_id, self.number + 1, character)

    def apply_edit(self, edit: Edit) -> Document:
        """Raises Conflict where the edit clashes with a change made since it began."""
        return edit.apply_to(self.document, self.rulebook.schema, self.rulebook.read)

    def changed(self, changes: Changes) -> Document:
        document = deepcopy(self.document)
        for path, value in changes.items():
            *parents, key = path.split(".")
            values = document
            for parent in parents:
                values = values[parent]
            values[key] = value
        return document


def list_differences(rulebook: Rulebook, before: str, after: str) -> list[Difference]:
    old, new = (
        {
            path: (label, field, value)
            for path, label, field, value in iter_fields(
                rulebook.schema, rulebook.open(text).sheet
            )
        }
        for text in (before, after)
    )
    found = []
    for path, (label, field, _value) in (old | new).items():
        was, now = (
            side[path][2] if path in side else field.default for side in (old, new)
        )
        if was != now:
            found.append(Difference(label, field.describe(was), field.describe(now)))
    return found
