"""Does once what pages will do with imported data, so that none fails on it later.

Entries, calls, challenges and fights hold JSON whose shape belongs to a rule system.
"""
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

from django.template.loader import get_template
from django.utils import timezone

from games.access.scene_context import SceneContext
from games.access.viewer import Viewer
from games.access.visibility import select_visible_items
from games.actions.sheets.rolling import build_challenge_panel
from games.core import dice_chain as chain
from games.models.roll_requests import Call
from games.models.sheets import Challenge
from games.models.timeline import PerformedBy
from games.selectors.dice.roll_statistics import is_one_rollers
from games.selectors.dice.spreadsheet import build_cells
from games.selectors.fights.tracker import list_trackers
from games.selectors.fights.turn_order import get_turn_order
from games.selectors.roll_requests import build_roller_panel
from games.selectors.sheets.loading import load_sheet
from games.selectors.timeline.rendering import render_items
from games.selectors.timeline.rows import load_rows
from games.transfer import format
from games.transfer.batches import iter_batches
from games.transfer.record import Record
from rules.grades import Grade
from rules.text import RuleError

_AMENDMENTS = ("revealed", "hidden", "withdrawn")


def validate_entry(record: Record) -> None:
    """As the log's page, its spreadsheet and the luck page read it."""
    entry = record.values
    cards: Any = get_template("dice/card.html")
    Record({"body": entry}, record.place).json("body")
    record.get_timestamp("time", datetime.fromisoformat)
    record.require(entry.get("stand_in", "") in ["", *PerformedBy.values], "stand_in")
    record.require(entry.get("grade") in [None, *(g.value for g in Grade)], "grade")
    if entry["kind"] in _AMENDMENTS or "call" in entry:
        record.get("entry", int)
    if entry["kind"] not in (*_AMENDMENTS, chain.OPENED, chain.RESUMED):
        record.require("character" in entry, "character")
    if character := record.get_optional_object("character"):
        character.text("name")
    with record.catch_malformed("body"):
        build_cells(entry, timezone.utc)
        is_one_rollers(entry)
        if "declared" in entry or "report" in entry:
            cards.template.module.throws(entry)


def _validate_cards(gm: Viewer) -> None:
    cards = select_visible_items(gm).filter(roll__isnull=False)
    # Those who play are offered other buttons.
    everyone = frozenset(gm.campaign.campaign_characters.values_list("pk", flat=True))
    player = replace(gm, role="", character_ids=everyone)
    for ids in iter_batches(cards.values_list("pk", flat=True)):
        for row in load_rows(gm, cards.filter(pk__in=ids)):
            views = [(gm, row)]
            if row.hidden_body or row.awaited:
                views.append((player, row._replace(hidden_body=None)))
            with Record({}, f"{format.LOG}:{(row.seq or 0) + 1}").catch_malformed(
                "body"
            ):
                for viewer, seen in views:
                    render_items(viewer, [seen])


def _validate_requests(gm: Viewer) -> None:
    record, ours = Record({}, format.ITEMS), {"item__scene__campaign": gm.campaign}
    for call in Call.objects.filter(
        item__pending_actions__isnull=False, **ours
    ).distinct():
        for pending_action in call.item.pending_actions.exclude(character=None):
            sheet = load_sheet(gm, str(pending_action.character_id))
            with record.catch_malformed("call"), suppress(RuleError):
                call.get_facts()
                build_roller_panel(
                    SceneContext(gm, pending_action.scene), call, sheet, {}
                ).attempt()
    for challenge in Challenge.objects.filter(is_answered=False, **ours):
        scene_context = SceneContext(gm, challenge.item.scene)
        with record.catch_malformed("challenge"), suppress(RuleError):
            build_challenge_panel(
                scene_context, challenge, load_sheet(gm, challenge.opponent_id), {}
            )


def _validate_fights(gm: Viewer) -> None:
    with Record({}, format.CAMPAIGN).catch_malformed("fight"):
        for tracker in list_trackers(gm):
            fighters = [
                each.fighter
                for each in get_turn_order(SceneContext(gm, tracker.fight.scene))
            ]
            for fighter in fighters:
                fighter.actions(
                    fighters
                ), fighter.list_remaining_actions(), fighter.start_turn()


def validate_imported_data(gm: Viewer) -> None:
    _validate_cards(gm)
    _validate_requests(gm)
    _validate_fights(gm)
