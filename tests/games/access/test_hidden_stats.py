"""What the GM keeps behind the screen changes no page and no frame of anyone else's."""
import json
import re
from types import SimpleNamespace

import pytest
from django.db import transaction
from django.urls import reverse

from games.actions.fights.joining import Squad
from games.actions.handouts import save_handout, show_handout
from games.actions.roll_requests.requesting import ResolutionMode
from games.models.handouts import Handout
from tests.games.gm_steps import (
    add_to_fight,
    add_weapons,
    apply_ruling,
    create_npc,
    get_combatant,
    list_party,
    load_dice,
    request_roll,
    roll_answer,
    start_fight,
    submit_action,
    submit_turn_button,
)
from tests.games.routes import build_picture
from tests.table import get_text, strip_tokens

SECRET = "CASIOPEA"
OUTSIDERS = ("player", "other_player", "spectator", "anonymous")


def list_urls(table):
    campaign, scene = table.campaign, table.scene
    characters = campaign.campaign_characters.order_by("character__name")
    routes = [
        *(
            (name, campaign.pk)
            for name in ("campaign", "handouts", "dice-log", "dice-download")
        ),
        *((name, scene.pk) for name in ("scene", "scene-updates")),
        *(
            (name, campaign_character.pk)
            for campaign_character in characters
            for name in ("character", "sheet", "sheet-history")
        ),
        *(
            ("turn", pk)
            for pk in characters.exclude(character__combatants=None).values_list(
                "character__combatants", flat=True
            )
        ),
    ]
    return [reverse(name, args=[pk]) for name, pk in routes]


def read_pages(person):
    """Every page that opens for them, without the log's sealed numbers."""
    seen = []
    for url in list_urls(person.table):
        response = person.client.get(url)
        text = strip_tokens(get_text(response))
        if response.status_code == 404:
            continue
        if url.endswith(".jsonl"):
            seen += filter(
                None, (json.loads(line)["body"] for line in text.splitlines())
            )
        else:
            rows = re.split("</?li", text)
            seen += [
                row for row in rows if 'class="sealed"' not in row and row.strip("> \n")
            ]
    return seen


def strip_random_values(texts):
    """Ids, times and secrets differ from game to game, whatever is hidden in them."""
    chance = r'<time.*?</time>|"time": "[^"]*"|\b[0-9a-f]{32,64}\b|[a-z0-9]{16}\b'
    derived = r'data-(position|scene_context|start)=\\?"\d+|hue-\d'
    return [re.sub(f"{chance}|{derived}", "", strip_tokens(text)) for text in texts]


@pytest.fixture
def play(table, pages):
    """What each role gets from a game, which is then rolled back for the next."""
    table.publish()
    people = table.get_people(["gm", *OUTSIDERS])
    for person in people.values():
        # Logs in, before the rollback could forget it.
        person.get("home")

    def play(game, *hidden):
        with transaction.atomic():
            for role, person in people.items():
                pages.open(role, person, table.scene)
            asked = []
            frames = pages.capture_frames(
                lambda: asked.extend(game(table, *hidden) or ())
            )
            seen = {
                role: strip_random_values(
                    [*read_pages(person), *map(str, frames.get(role, ())), *asked]
                )
                for role, person in people.items()
            }
            transaction.set_rollback(True)
        return SimpleNamespace(gm=seen.pop("gm"), outsiders=seen)

    return play


def add_hidden_difficulty(table, difficulty):
    call = request_roll(
        table,
        table.player,
        table.other_player,
        options={"difficulty": difficulty},
        is_hidden=True,
    )
    yield table.player.read_page("call-answer", call.pk, table.player.voice)
    roll_answer(table.player, call, 10)


def add_hidden_fear(table, dc):
    add_weapons(table)
    roll_answer(
        table.player,
        request_roll(table, pick="fear", options={"dc": dc}, is_hidden=True),
        10,
    )


def add_unread_outcome(table, text):
    outcomes = {"success": "Yes", "failure": text, "critical": text}
    call = request_roll(table, table.player, table.other_player, outcomes=outcomes)
    yield table.player.read_page("call-answer", call.pk, table.player.voice)
    roll_answer(table.player, call, 15)
    # The GM's own copy is on a page of its own.
    assert text in table.gm.read_page("call-outcomes", call.pk)


def set_npc_numbers(table, number):
    numbers = (
        "defence.other",
        "weapons.new:1.total",
        "bonuses.initiative.base",
        "bonuses.will.base",
        "skills.sense_motive.ranks",
    )
    sheet = dict.fromkeys(numbers, number) | {"defence.threshold": 40 + number}
    guard = start_fight(table, sheet | {"abilities.strength.score": 10 + 2 * number})
    for pick in ("weapon:knife", "feint"):
        yield get_text(submit_action(table.player, "Ruan", pick, do=""))
    submit_action(table.player, "Ruan", "weapon:knife", 20, 19, 2, 3)
    submit_action(table.other_player, "Hazel", "feint", 19, 2)
    submit_action(table.gm, "Guard", "weapon:knife", 15, 2, at="Ruan")
    apply_ruling(table, guard, "damage", amount=number)
    call = request_roll(
        table, pick="bonus:will", opponent_id=guard, opponent_pick="bonus:will"
    )
    yield table.player.read_page("call-answer", call.pk, table.player.voice)
    roll_answer(table.player, call, 19, 2)
    with load_dice(12):
        table.gm.roll_from_sheet("bonus:will", voice=guard, modifier=number)


@pytest.mark.parametrize(
    "game, one, other",
    [
        (add_hidden_difficulty, 11, 27),
        (add_hidden_fear, 16, 18),
        (add_unread_outcome, "No", SECRET),
        (set_npc_numbers, 1, 3),
    ],
)
def test_two_games_with_the_same_outcomes_look_the_same(play, game, one, other):
    first, second = play(game, one), play(game, other)
    for role in OUTSIDERS:
        assert first.outsiders[role] == second.outsiders[role]
    assert (first.gm == second.gm) == (game is add_unread_outcome)


def add_hidden_combatant(table):
    sniper = create_npc(table, SECRET)
    add_to_fight(table, Squad(sniper, hidden=1), faces=[17])
    found = get_combatant(table, SECRET)
    table.gm.send("turn", found.pk, do="note", step=0, note=SECRET)
    apply_ruling(table, sniper, "damage", amount=50, is_private="on")
    for route in ("combatant-up", "combatant-down", "turn-give", "flee"):
        submit_turn_button(table.gm, route, SECRET)


def add_blind_call(table):
    with load_dice(2, 2):
        request_roll(
            table,
            table.player,
            table.other_player,
            pick="fear",
            way=ResolutionMode.BLIND,
            reason=SECRET,
        )


def add_private_note(table):
    note = Handout(campaign=table.campaign, is_note=True)
    save_handout(
        table.gm.viewer, note, title=SECRET, text=SECRET, image=build_picture()
    )


def add_handout(table):
    letter = Handout(campaign=table.campaign, is_note=False)
    save_handout(
        table.gm.viewer, letter, title=SECRET, text=SECRET, image=build_picture()
    )
    show_handout(table.gm.viewer, letter, [table.player.voice])


def add_private_call(table):
    request = {"is_private": True, "reason": SECRET, "outcomes": {"success": SECRET}}
    roll = roll_answer(table.player, request_roll(table, pick="fear", **request), 19)
    table.gm.send("roll-rule", roll.pk, reason=SECRET, stands="on")
    table.player.send("pass", table.scene.pk, table.player.voice)


@pytest.mark.parametrize(
    "secret, insiders",
    [
        (add_hidden_combatant, ()),
        (add_blind_call, ()),
        (add_private_note, ()),
        (add_handout, ["player"]),
        (add_private_call, ["player"]),
    ],
)
def test_a_secret_changes_nothing_for_an_outsider(table, pages, secret, insiders):
    table.publish()
    start_fight(table)
    outsiders = table.get_people([role for role in OUTSIDERS if role not in insiders])
    for role, person in outsiders.items():
        pages.open(role, person, table.scene)
        if role != "anonymous":
            pages.open(f"{role}'s sheet", person)
    for person in outsiders.values():
        # The first look at the scene reads the notice of their turn.
        person.read_page("scene", table.scene.pk)
    before = {role: read_pages(person) for role, person in outsiders.items()}
    assert pages.capture_frames(lambda: secret(table)) == {}
    for role, person in outsiders.items():
        assert read_pages(person) == before[role]
    shelf = table.gm.read_page("preparation", table.campaign.pk)
    assert SECRET in shelf + table.gm.read_page("scene", table.scene.pk)


def test_a_round_goes_by_without_a_trace_of_a_hidden_combatant(table):
    table.publish()
    add_weapons(table)
    sniper = create_npc(table, SECRET, {"condition.stunned": "on"})
    add_to_fight(table, *list_party(table), Squad(sniper, hidden=1), faces=(20, 10, 15))
    for name in ("Hazel", "Ruan"):
        submit_turn_button(table.gm, "turn-end", name)
    assert "Round 2" in table.player.read_page("scene", table.scene.pk)
    assert "stun ends" in table.gm.read_page("scene", table.scene.pk)
    table.gm.send("fight-end", table.scene.pk)
    for person in table.get_people(OUTSIDERS).values():
        assert SECRET not in "".join(read_pages(person))


def test_the_gm_can_show_a_cards_numbers_or_an_npcs(table):
    guard = start_fight(table, {"defence.total": 37})
    submit_action(table.player, "Ruan", "weapon:knife", 2)
    card = table.scene.items.latest("position")

    def find_mentions():
        return len(
            re.findall(r"Defence 37", table.player.read_page("scene", table.scene.pk))
        )

    assert find_mentions() == 0
    table.gm.send("roll-numbers", card.pk)
    assert find_mentions() == 1
    table.gm.send("numbers-show", guard)
    assert find_mentions() == 2
