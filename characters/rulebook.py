import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rules.schema import Document, Schema, apply_defaults
from rules.sheet_rules import SheetRules
from rules.system import System


def serialize_document(document: Document) -> str:
    return json.dumps(document, ensure_ascii=False)


@dataclass(frozen=True)
class Rulebook:
    """A system under one table's house rules: all that a sheet knows of it."""

    system: System
    house: Document

    @cached_property
    def schema(self) -> Schema:
        return self.system.character.get_schema(self.house)

    def open(self, stored: str) -> SheetRules:
        return self.system.character(
            self.house, apply_defaults(self.schema, json.loads(stored))
        )

    def read(self, raw: Any) -> SheetRules:
        """From what someone typed or uploaded. Raises Invalid."""
        return self.system.character.read(self.house, raw)
