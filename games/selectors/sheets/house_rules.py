"""A campaign's rule system together with its house rules."""
import json
from functools import lru_cache

from django.utils.translation import gettext

from characters.rulebook import Rulebook, serialize_document
from games.models.campaigns import Campaign
from rules.schema import Document, Schema, SchemaError, Table, apply_defaults, clean
from rules.systems import SYSTEMS
from rules.text import Message, normalize_name


def get_rulebook(campaign: Campaign) -> Rulebook:
    return parse_rulebook(campaign.system, campaign.house_rules)


@lru_cache(maxsize=256)
def parse_rulebook(system_key: str, stored: str) -> Rulebook:
    system, house = SYSTEMS[system_key], json.loads(stored)
    return Rulebook(system, apply_defaults(system.get_house_schema(house), house))


def get_default_house_rules(system_key: str) -> str:
    """In the GM's language. From then on the names are the table's own text."""
    return serialize_document(SYSTEMS[system_key].build_default_house(gettext))


def get_house_schema(rulebook: Rulebook) -> Schema:
    return rulebook.system.get_house_schema(rulebook.house)


def check_house_rules(schema: Schema, house: Document) -> None:
    clean(schema, house)
    for table in (section for section in schema if isinstance(section, Table)):
        seen = set()
        for key, row in house[table.key].items():
            if normalize_name(row["name"]) in seen:
                raise SchemaError(
                    {f"{table.key}.{key}.name": Message("This name is used twice.")}
                )
            seen.add(normalize_name(row["name"]))
