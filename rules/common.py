"""Sections and options that more than one system has."""
from rules.fields import Choice, Flag, LongText, Number, Text
from rules.schema import Document, FieldErrors, Group, Row, Table
from rules.text import DisplayText, Message

BIG = 999_999
NAME = Text("name", Message("Name"), required=True)
NOTE = Text("note", Message("Note"), max_length=300)
HELP = Text("help", Message("What it covers"), max_length=500)
AMMUNITION = (
    Number("loaded", Message("Loaded"), None, 0, 999),
    Number("capacity", Message("Capacity"), None, 1, 999),
)

HOUSE_TEXT = LongText("text", Message("Other house rules"))
HOUSE_COUNTERS = Table(
    "counters",
    Message("Counters"),
    [NAME, Number("start", Message("Starts at"), 0, -BIG, BIG)],
    Message("Named numbers on every sheet, such as hull, stress or credits."),
)
GEAR = Table(
    "gear",
    Message("Gear"),
    [NAME, Number("quantity", Message("Quantity"), 1, 0, BIG), NOTE],
    max_rows=150,
)
BACKGROUND = Group(
    "background", Message("Background"), [LongText("text", Message("Text"))]
)


def build_counters_table(house: Document) -> Table:
    rows = {
        key: Row(counter["name"], defaults={"value": counter["start"]})
        for key, counter in house["counters"].items()
    }
    value = Number("value", Message("Value"), 0, -BIG, BIG)
    return Table("counters", Message("Counters"), [value], rows=rows)


def build_house_feats_table(
    label: DisplayText, targets: dict[str, DisplayText], limit: int
) -> Table:
    fields = [
        NAME,
        Text("text", Message("Text"), max_length=1_000),
        Number("bonus", Message("Bonus"), 0, -limit, limit),
        Choice("target", Message("Applies to"), "", {"": "—", **targets}, True),
        Flag("situational", Message("Only when ticked")),
    ]
    return Table("feats", label, fields, max_rows=100)


def get_names(
    house: Document, section: str, prefix: str = ""
) -> dict[str, DisplayText]:
    return {prefix + key: row["name"] for key, row in house.get(section, {}).items()}


def find_overloaded_weapons(sheet: Document) -> FieldErrors:
    return {
        f"weapons.{key}.loaded": Message("It holds {limit}.", limit=weapon["capacity"])
        for key, weapon in sheet["weapons"].items()
        if weapon["capacity"] and (weapon["loaded"] or 0) > weapon["capacity"]
    }
