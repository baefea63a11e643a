"""What a GM and the players do to run a game, and dice that fall as a test says."""
import json
from contextlib import contextmanager
from datetime import timedelta
from io import BytesIO
from unittest.mock import patch

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F
from PIL import Image

from games.actions.fights.joining import Squad, add_combatants
from games.actions.roll_requests.requesting import (
    Request,
    ResolutionMode,
    call_for_roll,
)
from games.actions.roster.characters import create_character
from games.models.fights import Combatant, Phase
from games.models.pending_actions import PendingAction
from games.models.posts import Post
from games.selectors.sheets.loading import load_sheet
from rules.text import format_message
from tests.games.sheet_steps import play_under

AGILITY = "aptitude:agility"
HOUR = timedelta(hours=1)
KNIFE = {"weapons.new:1.name": "Knife", "weapons.new:1.damage": "1d4"}
# Nothing is added to any die, and a hit only leaves a mark.
PLAIN = KNIFE | {"weapons.new:1.total": 0, "defence.threshold": 50}


@contextmanager
def load_dice(*faces):
    """All of these are drawn, and no others. The log will not verify."""
    with patch("games.core.dice_chain.compute_face", side_effect=faces) as compute_face:
        yield
    assert compute_face.call_count == len(faces)


def upload():
    Image.new("RGB", (40, 30)).save(file := BytesIO(), "PNG")
    return SimpleUploadedFile("map.png", file.getvalue())


def build_roll_form(pick, options):
    return {"pick": pick} | {f"option.{key}": value for key, value in options.items()}


def request_roll(
    table, *people, pick=AGILITY, options=None, way=ResolutionMode.ASK, **request
):
    voices = [person.voice for person in people or [table.player]]
    request = Request(voices, build_roll_form(pick, options or {}), **request)
    return call_for_roll(table.gm.viewer, table.scene, request, way)


def roll_answer(person, call, *faces, voice=None, **data):
    with load_dice(*faces):
        response = person.send("call-roll", call.pk, voice or person.voice, **data)
    assert response.status_code == 302
    return call.scene.items.exclude(roll=None).latest("position")


def get_entry(item):
    return json.loads(item.roll.entry.body)


def list_narration(table):
    posts = Post.objects.filter(item__scene=table.scene).order_by("item__position")
    return list(posts.values_list("text", flat=True))


def list_pending(table):
    """Who owes what, by name."""
    pending_actions = table.scene.pending_actions.values_list("character__name", "kind")
    return sorted((name or "GM", kind) for name, kind in pending_actions)


def advance_time(time):
    PendingAction.objects.update(due_at=F("due_at") - time)


def get_states(table, character_id):
    character = load_sheet(table.gm.viewer, character_id).character
    return [format_message(state) for state in character.list_states()]


def apply_ruling(table, character_id, pick, *, is_private="", **options):
    data = build_roll_form(pick, options) | {
        "scene": table.scene.pk,
        "is_private": is_private,
    }
    response = table.gm.send("character-rule", character_id, apply="", **data)
    assert response.status_code == 302


def add_weapons(table):
    play_under(table, "nsd20")
    for person in (table.player, table.other_player):
        person.update_sheet(PLAIN | {"points.left": 2})


def create_npc(table, name="Guard", sheet=None):
    campaign_character = create_character(table.gm.viewer, is_npc=True, name=name)
    table.gm.update_sheet(PLAIN | (sheet or {}), campaign_character.pk)
    return campaign_character.pk


def add_to_fight(table, *squads, faces):
    with load_dice(*faces):
        add_combatants(table.gm.viewer, table.scene, squads)


def list_party(table):
    return [Squad(p.voice, is_ally=True) for p in (table.player, table.other_player)]


def start_fight(table, sheet=None):
    """Ruan and Hazel have the turn, and a guard comes next."""
    add_weapons(table)
    guard = create_npc(table, sheet=sheet)
    add_to_fight(table, *list_party(table), Squad(guard), faces=(20, 15, 10))
    return guard


def get_combatant(table, name):
    return Combatant.objects.get(fight=table.scene.pk, character__name=name)


def order(table, **lookup):
    found = Combatant.objects.filter(fight=table.scene.pk, **lookup).order_by(
        "position"
    )
    return list(found.values_list("character__name", flat=True))


def list_acting(table):
    return order(table, phase=Phase.UP)


def submit_turn_button(person, route, name):
    """A tracker's button, on a page that is up to date."""
    found = get_combatant(person.table, name)
    assert person.send(route, found.pk, found.step).status_code == 302


def submit_action(
    person,
    name,
    pick,
    *faces,
    do="finish",
    step=None,
    at=None,
    confirms=False,
    **options,
):
    found = get_combatant(person.table, name)
    if at:
        options["target"] = get_combatant(person.table, at).character_id
    step = found.step if step is None else step
    with load_dice(*faces):
        data = build_roll_form(pick, options) | (
            {"confirmed": "on"} if confirms else {}
        )
        return person.send("turn", found.pk, do=do, step=step, **data)
