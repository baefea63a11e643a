"""What a character's sheet offers in a scene, as things stand there."""
import json
from dataclasses import replace
from functools import partial

from characters.sheets import Sheet
from games.access.scene_context import SceneContext
from games.access.viewer import GM_KEY
from games.access.visibility import select_visible_campaign_characters
from games.models.dice import Roll
from games.models.fights import Combatant
from games.models.roll_requests import Call
from games.selectors.sheets.loading import load_sheet
from games.selectors.sheets.roll_selection import FormData, RollSelection
from rules.explanation import RollReport
from rules.sheet_rules import HIDDEN, Attempt, FixedResult, Options, RollDefinition
from rules.system import is_difficulty
from rules.text import Message


def get_threat_options(scene_context: SceneContext, sheet: Sheet) -> Options:
    fighting = Combatant.objects.filter(
        fight__scene=scene_context.scene,
        fight__is_threatening=True,
        character=sheet.character_id,
        exit="",
    )
    return sheet.rulebook.system.fighter.threat if fighting.exists() else {}


def get_retry_options(sheet: Sheet, pick: RollDefinition) -> Options:
    """Return the hidden difficulty of the latest called roll that `pick` retries.

    The player reads the sheet, so that number is kept only on the GM's call.
    """
    if not pick.retries:
        return {}
    answers = Roll.objects.filter(
        item__character=sheet.character_id,
        entry__body__contains=f'"pick": "{pick.retries}"',
        withdrawn_because="",
    )
    for roll in answers.select_related("entry").order_by("-entry__seq"):
        entry = json.loads(roll.entry.body)
        if "call" in entry and (roll.overruled_as or entry.get("grade")) == "failure":
            call = Call.objects.get(
                item__roll__entry__campaign=roll.entry.campaign_id,
                item__roll__entry__seq=entry["entry"],
            )
            options = sheet.character.get_picks()[pick.retries].options
            keys = [option.key for option in options if is_difficulty(option)]
            return {key: call.options[key] for key in keys} | {HIDDEN: call.is_hidden}
    return {}


def build_own_panel(
    scene_context: SceneContext, sheet: Sheet, typed: FormData
) -> RollSelection:
    """For a roll that nobody has called for."""
    panel = RollSelection(sheet.character.get_picks() if sheet.number else {}, typed)
    if not panel.pick:
        return panel
    standing = scene_context.scene.standing_successes.filter(
        character=sheet.character_id, pick=panel.key
    )
    if not panel.opponent_id and standing.exists():
        panel = replace(panel, adapt=partial(_apply_standing_success, panel))
    retry_options = get_retry_options(sheet, panel.get_chosen())
    if retry_options.get(HIDDEN):
        panel = replace(panel, adapt=partial(replace, has_secret_odds=True))
    return replace(
        panel, imposed=get_threat_options(scene_context, sheet) | retry_options
    )


def _apply_standing_success(panel: RollSelection, attempt: Attempt) -> Attempt:
    report = RollReport(
        panel.get_chosen().label,
        outcome=Message("Automatic success"),
        success=True,
        notes=(Message("An earlier success still stands."),),
    )
    return Attempt(FixedResult(report))


def load_speaker_sheet(scene_context: SceneContext, typed: FormData) -> Sheet | None:
    """For the voice in the composer, if it is a character's."""
    voice = typed.get("voice") or next(iter(scene_context.voices), GM_KEY)
    if (
        not scene_context.scene.is_story
        or voice == GM_KEY
        or voice not in scene_context.voices
    ):
        return None
    return load_sheet(scene_context.viewer, voice)


def get_opponents(
    scene_context: SceneContext, character_id: str = ""
) -> dict[str, str]:
    npcs = select_visible_campaign_characters(scene_context.viewer).filter(
        is_npc=True, is_retired=False
    )
    names = npcs.order_by("character__name").values_list("pk", "character__name")
    everyone = scene_context.present | {str(key): name for key, name in names}
    return {key: name for key, name in everyone.items() if key != character_id}
