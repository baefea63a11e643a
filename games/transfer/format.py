"""What an export holds of each model. docs/formats.md describes the file."""
from base64 import b32encode
from typing import Any

from characters.models import Character, Review, SheetVersion
from games.models.campaigns import Campaign
from games.models.dice import Roll
from games.models.fights import Combatant, Fight
from games.models.handouts import Handout
from games.models.members import Membership
from games.models.posts import Post, Revision
from games.models.roll_requests import Call
from games.models.roster import CampaignCharacter
from games.models.scenes import Audience, Scene
from games.models.sheets import Challenge
from games.models.timeline import Item

FORMAT, VERSION = "hipernova-campaign", 1
CAMPAIGN = "campaign.json"
SHEETS = "sheets.jsonl"
ITEMS = "items.jsonl"
LOG = "dice-log.jsonl"


def _map_keys(names: str, **renamed: str) -> dict[str, str]:
    """Map each export key in `names` to the field of that name, or as in `renamed`."""
    return {key: renamed.get(key, key) for key in names.split()}


# The model field for each export key. Keys never change, so a field that is renamed
# gets a keyword argument here. Foreign keys and files are written separately.
FIELDS: dict[Any, dict[str, str]] = {
    Campaign: _map_keys("title pitch system pace status seats content_limits language"),
    Membership: _map_keys("name joined_at"),
    Character: _map_keys("name description"),
    CampaignCharacter: _map_keys(
        "is_npc is_retired shows_numbers is_extra seconds_in_peril",
        seconds_in_peril="seconds_since_death_save",
    ),
    Review: _map_keys("verdict comment number"),
    SheetVersion: _map_keys("number author_name cause created_at"),
    Scene: _map_keys(
        "kind title is_closed is_left_out clock", is_left_out="is_excluded_from_archive"
    ),
    Audience: _map_keys("kind label"),
    Item: _map_keys("position created_at alias stand_in"),
    Post: _map_keys("written_at deleted_by is_addressed_by_gm"),
    Revision: _map_keys("written_at"),
    Roll: _map_keys("is_revealed shows_hidden overruled_as withdrawn_because"),
    Call: _map_keys("pick options is_hidden opponent_pick outcomes repeats"),
    Challenge: _map_keys("declaration is_answered"),
    Fight: _map_keys("round is_strict is_threatening turn_limit"),
    Combatant: _map_keys(
        "is_ally is_hidden initiative tiebreak phase exit note orders"
    ),
    Handout: _map_keys("is_note title written_at"),
}


def serialize_fields(row: Any) -> dict[str, Any]:
    return {key: getattr(row, field) for key, field in FIELDS[type(row)].items()}


def encode_picture_id(number: int) -> str:
    """What stands for the picture of that number in a text."""
    return b32encode(number.to_bytes(10, "big")).decode().lower()
