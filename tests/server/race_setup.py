"""Runs in `hipernova shell`: one small campaign for each try of each race."""
import json

from games.access.viewer import get_viewer
from games.actions.campaigns.settings import create_campaign
from games.actions.members.membership import add_member
from games.actions.recruiting import apply
from games.actions.roster.characters import create_character
from games.actions.scenes.lifecycle import create_scene
from tests.table import make_user

USERNAMES = ("gm", "co_gm", "player", "first_applicant", "second_applicant")


def create_race_campaign(users):
    gm = create_campaign(users["gm"], title="Carrera", is_listed=True, seats=2)
    campaign = gm.campaign
    ids = {
        role: add_member(campaign, users[role], role).pk for role in ("co_gm", "player")
    }
    player = get_viewer(campaign, users["player"])
    return ids | {
        "campaign": campaign.pk,
        "scene": create_scene(gm, title="Escena").pk,
        "voice": create_character(player, name="Ruan").pk,
        "applications": [
            apply(users[name], campaign, character_name=name, concept="Hola").pk
            for name in USERNAMES[3:]
        ],
    }


def print_race_campaigns(count):
    users = {name: make_user(name) for name in USERNAMES}
    print(json.dumps([create_race_campaign(users) for _ in range(count)]))
